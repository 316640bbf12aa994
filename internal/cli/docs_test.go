package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var (
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	shownCommand = regexp.MustCompile(`(?m)(?:^|[;|&(]\s*|exec .* |"command": ")wigwag ([a-z-][^\n#;|&)]*)`)
	shownFlag    = regexp.MustCompile(`(?:^|[ \[])--([a-z][a-z0-9-]*)`)
	lowerWord    = regexp.MustCompile(`^[a-z]+$`)
	quotedText   = regexp.MustCompile(`'[^']*'`)
	imageSource  = regexp.MustCompile(`<img src="([^"]+)"`)

	repository = filepath.Join("..", "..")
	readmePath = filepath.Join(repository, "README.md")
	docsFolder = filepath.Join(repository, "docs")

	// foreignFlags are those of other programs that the docs name without their program.
	foreignFlags = []string{"receive-mode"}
)

// page is what a Markdown file offers and refers to.
type page struct {
	anchors, links, code []string
	// words is what `wc -w` counts.
	words int
}

func TestDocsLinkToWhatExists(t *testing.T) {
	pages := readPages(t)
	for path, p := range pages {
		for _, link := range p.links {
			if strings.Contains(link, ":") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link)
			} else if anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s links to %s, which has no such heading", path, link)
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	pages := readPages(t)
	linked := map[string]bool{}
	for _, link := range pages[readmePath].links {
		file, _, _ := strings.Cut(link, "#")
		linked[filepath.Join(repository, file)] = true
	}
	for path := range pagesIn(t, docsFolder, pages) {
		if !linked[path] {
			t.Errorf("the README does not link to %s", path)
		}
	}
}

func TestTheManualStaysShort(t *testing.T) {
	const guideLimit, manualLimit = 800, 26_000
	pages := readPages(t)
	for path, guide := range pagesIn(t, filepath.Join(docsFolder, "guides"), pages) {
		if guide.words >= guideLimit {
			t.Errorf("%s has %d words, and must stay under %d; move details to the reference", path, guide.words, guideLimit)
		}
	}
	total := pages[readmePath].words
	for _, p := range pagesIn(t, docsFolder, pages) {
		total += p.words
	}
	if total > manualLimit {
		t.Errorf("the manual has %d words, and may have %d; move what only a maintainer needs beside its code", total, manualLimit)
	}
}

// pagesIn keeps the pages in a folder and its subfolders, of which there must be some.
func pagesIn(t *testing.T, folder string, pages map[string]page) map[string]page {
	t.Helper()
	kept := map[string]page{}
	for path, p := range pages {
		if strings.HasPrefix(path, folder+string(filepath.Separator)) {
			kept[path] = p
		}
	}
	if len(kept) == 0 {
		t.Fatalf("found no pages in %s", folder)
	}
	return kept
}

func TestDocsShowCommandsThatExist(t *testing.T) {
	root := newRoot(new(bool))
	for path, p := range readPages(t) {
		for _, code := range p.code {
			for _, shown := range shownCommand.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
				cmd, rest, err := root.Find(strings.Fields(shown[1]))
				if err != nil || cmd.HasSubCommands() && len(rest) > 0 && lowerWord.MatchString(rest[0]) {
					t.Errorf("%s shows `wigwag %s`, which is no command", path, shown[1])
					continue
				}
				ours, _, _ := strings.Cut(shown[1], " -- ")  // The rest is another program's.
				ours = quotedText.ReplaceAllString(ours, "") // So is what --exec runs.
				for _, flag := range shownFlag.FindAllStringSubmatch(ours, -1) {
					if !takes(cmd, flag[1]) {
						t.Errorf("%s shows `%s --%s`, which is no flag of it", path, cmd.CommandPath(), flag[1])
					}
				}
			}
			if flag := shownFlag.FindStringSubmatch(code); flag != nil && strings.HasPrefix(code, "--") &&
				!slices.Contains(foreignFlags, flag[1]) && !anyTakes(root, flag[1]) {
				t.Errorf("%s shows `--%s`, which no command takes", path, flag[1])
			}
		}
	}
}

func takes(cmd *cobra.Command, flag string) bool {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	return cmd.Flag(flag) != nil
}

func anyTakes(cmd *cobra.Command, flag string) bool {
	return takes(cmd, flag) || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return anyTakes(sub, flag) })
}

// readPages reads the repository's Markdown files, by path.
func readPages(t *testing.T) map[string]page {
	t.Helper()
	pages := map[string]page{}
	err := filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains([]string{".git", "node_modules", "dist"}, entry.Name()) && entry.IsDir() {
			return fs.SkipDir
		}
		if filepath.Ext(path) != ".md" {
			return nil
		}
		source, err := os.ReadFile(path)
		pages[path] = parsePage(source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if readme := pages[readmePath]; len(readme.links) == 0 || len(readme.code) == 0 {
		t.Fatal("found no README with links and code")
	}
	return pages
}

func parsePage(source []byte) (p page) {
	p.words = len(strings.Fields(string(source)))
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := strings.ToLower(string(node.Lines().Value(source)))
			p.anchors = append(p.anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.HTMLBlock:
			// Only HTML can give a picture a width.
			for _, image := range imageSource.FindAllSubmatch(node.Lines().Value(source), -1) {
				p.links = append(p.links, string(image[1]))
			}
		case *ast.FencedCodeBlock:
			p.code = append(p.code, string(node.Lines().Value(source)))
		case *ast.CodeSpan:
			if span, ok := node.FirstChild().(*ast.Text); ok {
				p.code = append(p.code, string(span.Value(source)))
			}
		}
		return ast.WalkContinue, nil
	})
	return p
}
