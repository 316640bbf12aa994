package inspect

// secretComponents may stand nowhere in the path of a file that is sent.
const secretComponents = `.ssh .gnupg .gpg .pki .password-store keyrings keychains .vault-token
	.aws .azure .gcloud .oci .kube .docker .terraform.d .m2 .gradle .config .git .hg .svn
	.mozilla .thunderbird .backups .zsh_sessions .bash_sessions`

// secretHomeFolders are where programs keep private data, relative to the user's home. Nothing is sent from them.
var secretHomeFolders = []string{
	"Library/Application Support/Google",
	"Library/Application Support/Chromium",
	"Library/Application Support/BraveSoftware",
	"Library/Application Support/Firefox",
	"Library/Application Support/Microsoft Edge",
	"Library/Application Support/Arc",
	"Library/Application Support/Vivaldi",
	"Library/Application Support/com.operasoftware.Opera",
	"Library/Application Support/1Password",
	"Library/Application Support/Bitwarden",
	"Library/Application Support/Signal",
	"Library/Application Support/Slack",
	"Library/Application Support/discord",
	"Library/Application Support/Telegram Desktop",
	"Library/Application Support/MobileSync",
	"Library/Safari",
	"Library/Mail",
	"Library/Messages",
	"Library/Cookies",
	"Library/HTTPStorages",
	"Library/Containers",
	"Library/Group Containers",
	".local/share/signal-cli",
	".var/app",
	"snap",
}

// secretNames are the names of files that are never sent, as patterns for [path.Match].
const secretNames = `.env* .netrc _netrc .npmrc .yarnrc .yarnrc.yml .pypirc .pgpass .my.cnf .mylogin.cnf
	.dockercfg .dockerconfigjson .boto .s3cfg .htpasswd id_rsa* id_dsa* id_ecdsa* id_ed25519* wallet.dat
	.bash_history .zsh_history .sh_history .python_history .psql_history .mysql_history .sqlite_history
	.node_repl_history .rediscli_history .irb_history .lesshst .viminfo
	*.tfstate *.tfstate.* *.tfvars *.tfvars.json .terraformrc terraform.rc kubeconfig*
	serviceaccount*.json service-account*.json service_account*.json`

// secretWords may stand nowhere in the name of a file that is sent, except within one of [ordinaryWords].
const secretWords = `credential secret password`

// ordinaryWords are those that merely contain one of [secretWords], as a regular expression. They are listed,
// since a secret's name may run its words together, as "clientsecret" and "secretkey" do.
const ordinaryWords = `secretar(?:y|i[aeos]|í|ess|ul)|secretári[ao]|secretaire|passwordless|` +
	`(?:secret(?:ions?|ive|ory|ly|ed|omes?)|credential(?:l?ing|l?ed))(?:[^\pL\pN]|$)`

// secretExtensions are those of key files, which are never sent. A zip-based
// document is exempt, since a Keynote file ends in .key too.
const secretExtensions = `pem key ppk p8 pk8 pkcs8 p12 pfx jks jceks bks keystore keytab keychain
	keychain-db kdbx kdb psafe3 opvault 1pux 1pif agilekeychain gpg asc wallet ovpn mobileprovision token`
