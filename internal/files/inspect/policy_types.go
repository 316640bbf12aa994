package inspect

// refusedTypes are neither saved nor sent. Lists are separated by white space.
var refusedTypes = []struct{ what, extensions, mimeTypes string }{
	{
		program,
		`exe com scr cpl hta msc reg inf lnk pif dll sys drv ocx efi application appref-ms gadget
		jnlp xbap elf so dylib ko kext app workflow plugin prefpane command terminal tool class wasm`,
		`application/x-msdownload application/x-msdos-program application/x-dosexec application/exe
		application/x-exe application/x-winexe application/x-ms-dos-executable application/x-ms-ne-executable
		application/vnd.microsoft.portable-executable application/efi application/hta
		application/x-ms-shortcut application/x-ms-application application/x-ms-xbap
		application/x-windows-gadget application/x-java-jnlp-file text/x-ms-regedit
		application/x-elf application/x-executable application/x-pie-executable application/x-sharedlib
		application/x-mach-binary application/java-vm application/x-java-applet application/x-java-class
		application/wasm`,
	},
	{
		installer,
		`msi msp msu mst pkg mpkg deb rpm snap flatpak flatpakref appimage appx appxbundle msix
		msixbundle appinstaller vsix apk aab ipa jar war ear xpi crx dmg sparseimage sparsebundle
		vhd vhdx vmdk`,
		`application/x-msi application/x-ms-installer application/x-windows-installer
		application/vnd.apple.installer+xml application/x-newton-compatible-pkg application/x-xar
		application/vnd.debian.binary-package application/x-debian-package application/x-deb
		application/x-rpm application/x-redhat-package-manager application/vnd.snap
		application/vnd.flatpak application/vnd.flatpak.ref application/vnd.appimage
		application/x-iso9660-appimage application/appx application/appxbundle application/msix
		application/msixbundle application/appinstaller application/vsix
		application/vnd.android.package-archive application/x-ios-app application/java-archive
		application/x-java-archive application/x-xpinstall application/x-chrome-extension
		application/x-apple-diskimage application/x-vhd application/x-vhd-disk application/x-vhdx-disk
		application/x-vmdk-disk application/x-virtualbox-vhd application/x-virtualbox-vmdk`,
	},
	{
		macroDocument,
		`docm xlsm pptm xlsb dotm xltm potm ppsm sldm xlam ppam`,
		`application/vnd.ms-word.document.macroenabled.12 application/vnd.ms-word.template.macroenabled.12
		application/vnd.ms-excel.sheet.macroenabled.12 application/vnd.ms-excel.sheet.binary.macroenabled.12
		application/vnd.ms-excel.template.macroenabled.12 application/vnd.ms-excel.addin.macroenabled.12
		application/vnd.ms-powerpoint.presentation.macroenabled.12
		application/vnd.ms-powerpoint.template.macroenabled.12
		application/vnd.ms-powerpoint.slideshow.macroenabled.12
		application/vnd.ms-powerpoint.slide.macroenabled.12 application/vnd.ms-powerpoint.addin.macroenabled.12`,
	},
	{
		otherArchive,
		`rar 7z bz2 bzip2 tbz tbz2 xz txz zst zstd tzst lz lzma tlz lz4 z cab iso img ar a cpio
		arj lzh lha ace sit sitx wim`,
		`application/vnd.rar application/x-rar application/x-rar-compressed application/x-7z-compressed
		application/x-bzip application/x-bzip2 application/x-bzip-compressed-tar
		application/x-bzip2-compressed-tar application/x-xz application/x-xz-compressed-tar
		application/zstd application/x-zstd application/x-zstd-compressed-tar application/lzip
		application/x-lzip application/x-lzma application/x-lz4 application/x-compress
		application/vnd.ms-cab-compressed application/x-iso9660-image application/x-cd-image
		application/vnd.efi.iso application/vnd.efi.img application/x-raw-disk-image
		application/x-archive application/x-unix-archive application/x-cpio application/x-arj
		application/x-lzh application/x-lzh-compressed application/x-lha application/x-ace
		application/x-ace-compressed application/x-stuffit application/x-stuffitx application/x-ms-wim`,
	},
}

// These are what a refusal calls each kind of file.
const (
	program       = "a program"
	installer     = "an installer, package or disk image"
	macroDocument = "a document with macros"
	otherArchive  = "a kind of archive that wigwag cannot check"
)

// refusedMagic is how refused types start. Where a text could start the same
// way, a NUL must also stand within the first nulWithin bytes.
var refusedMagic = []struct {
	what      string
	offset    int
	magic     string
	nulWithin int
}{
	{program, 0, "MZ", 64},
	{program, 0, "\x7fELF", 0},
	{program, 0, "\xfe\xed\xfa\xce", 0}, // Mach-O, in both widths and byte orders
	{program, 0, "\xfe\xed\xfa\xcf", 0},
	{program, 0, "\xce\xfa\xed\xfe", 0},
	{program, 0, "\xcf\xfa\xed\xfe", 0},
	{program, 0, "\xca\xfe\xba\xbe", 0}, // universal Mach-O, and Java classes
	{program, 0, "\xca\xfe\xba\xbf", 0},
	{program, 0, "\xbe\xba\xfe\xca", 0},
	{program, 0, "\xbf\xba\xfe\xca", 0},
	{program, 0, "\x00asm", 0},
	{program, 0, "L\x00\x00\x00\x01\x14\x02\x00", 0}, // lnk
	{installer, 0, "xar!", 64},
	{installer, 0, "\xed\xab\xee\xdb", 0}, // rpm
	{installer, 0, "!<arch>\ndebian", 0},
	{installer, 0, "Cr24", 8},
	{otherArchive, 0, "!<arch>\n", 0},
	{otherArchive, 0, "Rar!\x1a\x07", 0},
	{otherArchive, 0, "7z\xbc\xaf\x27\x1c", 0},
	{otherArchive, 4, "1AY&SY", 0}, // bzip2's first block
	{otherArchive, 0, "BZh", 64},
	{otherArchive, 0, "\xfd7zXZ\x00", 0},
	{otherArchive, 0, "\x28\xb5\x2f\xfd", 0}, // zstd
	{otherArchive, 1, "\x2a\x4d\x18", 0},     // zstd or lz4, after a skippable frame
	{otherArchive, 0, "LZIP\x01", 0},
	{otherArchive, 0, "\x5d\x00\x00", 0},     // lzma
	{otherArchive, 0, "\x04\x22\x4d\x18", 0}, // lz4
	{otherArchive, 0, "\x02\x21\x4c\x18", 0},
	{otherArchive, 0, "\x1f\x9d", 0}, // compress
	{otherArchive, 0, "MSCF\x00\x00\x00\x00", 0},
	{otherArchive, 0, "070701", 512}, // cpio
	{otherArchive, 0, "070702", 512},
	{otherArchive, 0, "070707", 512},
	{otherArchive, 0, "\xc7\x71", 26},
	{otherArchive, 0, "\x71\xc7", 26},
	{otherArchive, 0, "\x60\xea", 64}, // arj
	{otherArchive, 2, "-lh", 64},
	{otherArchive, 2, "-lz", 64},
	{otherArchive, 7, "**ACE**", 64},
	{otherArchive, 0, "SIT!", 64},
	{otherArchive, 0, "StuffIt", 128},
	{otherArchive, 0, "MSWIM\x00\x00\x00", 0},
}

// labels are the extensions and MIME types that promise a format, and the formats that keep the promise.
var labels = []struct {
	what, extensions, mimeTypes string
	formats                     []format
}{
	{"a zip archive", "zip", "application/zip application/x-zip application/x-zip-compressed", []format{zipped}},
	{"a zip-based document", documentExtensions, "", []format{zipped}},
	{"a tar archive", "tar", "", []format{tarred}},
	// Senders give a .tar.gz either of its two types.
	{"a tar archive", "", "application/x-tar application/x-gtar", []format{tarred, gzipped}},
	{"gzip", "gz gzip tgz", `application/gzip application/x-gzip application/x-compressed-tar
		application/x-gtar-compressed`, []format{gzipped}},
}

// documentExtensions are zips that count as plain files.
const documentExtensions = "docx xlsx pptx odt ods odp odg epub pages numbers key vsdx xps oxps"

// protectableExtensions are those of documents that Office wraps in a compound file when they have a password.
const protectableExtensions = "docx xlsx pptx"

// installerClasses mark a compound file as a Windows installer, patch or transform.
var installerClasses = []string{
	"\x84\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46",
	"\x86\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46",
	"\x82\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46",
}

// scriptExtensions are sent only as text, which the search for secrets can read.
const scriptExtensions = `sh bash zsh fish ksh csh tcsh py pyw rb pl php lua tcl js mjs cjs jsx tsx
	ps1 psm1 bat cmd vbs vbe wsf wsh applescript`

// bundleExtensions make macOS treat a folder as a program.
const bundleExtensions = `app framework bundle kext plugin prefpane workflow action appex xpc
	qlgenerator mdimporter saver component mpkg pkg dsym`

// deviceNames open a device on Windows, whatever extension follows.
const deviceNames = `con prn aux nul conin$ conout$
	com0 com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt0 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9`
