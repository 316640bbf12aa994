package mail_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/smtp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	gomail "github.com/emersion/go-message/mail"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	hubAddress = "hub@wigwag.test"
	botAddress = "bot@wigwag.test"
	password   = "open-sesame"
)

// Exim knows two mailboxes and no way out, so it bounces any other address. Over smtps it offers AUTH LOGIN alone.
// It gives up root under a configuration of ours, so the mailboxes belong to its own user.
const eximConfig = `
primary_hostname = wigwag.test
spool_directory = DIR/spool
log_file_path = DIR/spool/%slog
pid_file_path = DIR/spool/pid
keep_environment =
local_interfaces = 127.0.0.1
daemon_smtp_ports = SMTPS_PORT : SMTP_PORT
tls_on_connect_ports = SMTPS_PORT
tls_certificate = DIR/cert.pem
tls_privatekey = DIR/key.pem
acl_smtp_rcpt = accept
begin routers
hub:
  driver = accept
  local_parts = hub
  local_part_suffix = +*
  local_part_suffix_optional
  transport = maildir
bot:
  driver = accept
  local_parts = bot
  transport = maildir
begin transports
maildir:
  driver = appendfile
  directory = DIR/boxes/$local_part_data
  maildir_format
  user = Debian-exim
begin authenticators
login:
  driver = plaintext
  public_name = LOGIN
  server_prompts = Username:: : Password::
  server_condition = ${if eq{$auth1 $auth2}{hub ` + password + `}}
plain:
  driver = plaintext
  server_advertise_condition = ${if !eq{$received_port}{SMTPS_PORT}}
  public_name = PLAIN
  server_prompts = :
  server_condition = ${if eq{$auth2 $auth3}{hub ` + password + `}}
`

const dovecotConfig = `
base_dir = DIR/run
state_dir = DIR/state
log_path = /dev/stderr
info_log_path = /dev/null
protocols = imap
listen = 127.0.0.1
ssl_cert = <DIR/cert.pem
ssl_key = <DIR/key.pem
mail_location = maildir:DIR/boxes/%u
auth_failure_delay = 0
first_valid_uid = 1
passdb {
  driver = static
  args = password=` + password + `
}
userdb {
  driver = static
  args = uid=Debian-exim gid=Debian-exim home=DIR/boxes/%u
}
service imap-login {
  inet_listener imap {
    port = IMAP_PORT
  }
  inet_listener imaps {
    port = IMAPS_PORT
  }
}
`

// A postOffice is Debian's Exim and Dovecot on free loopback ports, sharing a temporary folder.
type postOffice struct {
	t     *testing.T
	dir   string
	ports map[string]string
	roots *x509.CertPool
}

func newPostOffice(t *testing.T) *postOffice {
	t.Helper()
	testenv.Program(t, "dovecot")
	testenv.Program(t, "exim4")
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root, for the mail servers")
	}
	// The servers' own users cannot enter t.TempDir.
	dir, err := os.MkdirTemp("", "wigwag-mail")
	hubtest.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	hubtest.Check(t, os.Chmod(dir, 0o777))
	p := &postOffice{t: t, dir: dir, ports: map[string]string{}, roots: x509.NewCertPool()}
	names := []string{"DIR", dir}
	for _, scheme := range []string{"smtp", "smtps", "imap", "imaps"} {
		p.ports[scheme] = freePort(t)
		names = append(names, strings.ToUpper(scheme)+"_PORT", p.ports[scheme])
	}
	public, private, err := ed25519.GenerateKey(nil)
	hubtest.Check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "wigwag.test"
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	hubtest.Check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	hubtest.Check(t, err)
	certText := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	p.roots.AppendCertsFromPEM(certText)
	for name, text := range map[string]string{
		"cert.pem": string(certText), "key.pem": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"exim.conf": strings.NewReplacer(names...).Replace(eximConfig), "dovecot.conf": strings.NewReplacer(names...).Replace(dovecotConfig),
	} {
		hubtest.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return p
}

var portsTried atomic.Int32

// freePort stays below the ports that the system hands out, so it is still free when its server starts late.
func freePort(t *testing.T) string {
	t.Helper()
	for range 100 {
		port := strconv.Itoa(20_000 + (os.Getpid()*64+int(portsTried.Add(1)))%7_000)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			hubtest.Check(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	hubtest.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func (p *postOffice) startRelay() (stop func()) {
	return p.start("smtp", "exim4", "-C", filepath.Join(p.dir, "exim.conf"), "-bdf")
}

// limitSize has the relay, once started, refuse a mail of more bytes.
func (p *postOffice) limitSize(bytes int) {
	path := filepath.Join(p.dir, "exim.conf")
	config, err := os.ReadFile(path)
	hubtest.Check(p.t, err)
	hubtest.Check(p.t, os.WriteFile(path, fmt.Appendf(nil, "message_size_limit = %d%s", bytes, config), 0o644))
}

func (p *postOffice) startMailbox() (stop func()) {
	return p.start("imap", "dovecot", "-F", "-c", filepath.Join(p.dir, "dovecot.conf"))
}

func (p *postOffice) start(scheme, program string, args ...string) (stop func()) {
	p.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr, cmd.WaitDelay = p.t.Output(), time.Second
	hubtest.Check(p.t, cmd.Start())
	stop = func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}
	p.t.Cleanup(stop)
	eventually(p.t, program+" to listen", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+p.ports[scheme])
		return err == nil && conn.Close() == nil
	})
	return stop
}

func (p *postOffice) url(scheme string) string { return scheme + "://hub@127.0.0.1:" + p.ports[scheme] }

// server insists on TLS, as it would for any host but this one.
func (p *postOffice) server(scheme string) mail.Server {
	u, _ := url.Parse(p.url(scheme))
	return mail.NewServer(u, password).WithTLS(p.roots)
}

// send returns once the mail is in the hub's mailbox, since Exim delivers in any order.
func (p *postOffice) send(raw string) {
	p.t.Helper()
	before := len(p.files("hub"))
	client, err := smtp.Dial("127.0.0.1:" + p.ports["smtp"])
	hubtest.Check(p.t, err)
	defer client.Close()
	hubtest.Check(p.t, client.Mail(botAddress))
	hubtest.Check(p.t, client.Rcpt(headerOf(p.t, raw).address("To")))
	data, err := client.Data()
	hubtest.Check(p.t, err)
	_, err = io.WriteString(data, raw)
	hubtest.Check(p.t, err)
	hubtest.Check(p.t, data.Close())
	eventually(p.t, "Exim to deliver", func() bool { return len(p.files("hub")) > before })
}

func (p *postOffice) files(user string) []string {
	files, _ := filepath.Glob(filepath.Join(p.dir, "boxes", user, "[nc][eu][wr]", "*"))
	return files
}

// receive waits for the bot's mail that holds text.
func (p *postOffice) receive(text string) (found received) {
	p.t.Helper()
	eventually(p.t, "a mail with "+text, func() bool {
		for _, file := range p.files("bot") {
			raw, err := os.ReadFile(file)
			hubtest.Check(p.t, err)
			if found = parse(p.t, raw); strings.Contains(found.text, text) {
				return true
			}
		}
		return false
	})
	return found
}

type received struct {
	gomail.Header
	text string
	// files has each attachment's content by its name.
	files map[string]string
}

func parse(t *testing.T, raw []byte) received {
	t.Helper()
	r, err := gomail.CreateReader(strings.NewReader(string(raw)))
	hubtest.Check(t, err)
	part, err := r.NextPart()
	hubtest.Check(t, err)
	text, err := io.ReadAll(part.Body)
	hubtest.Check(t, err)
	got := received{r.Header, strings.ReplaceAll(string(text), "\r\n", "\n"), map[string]string{}}
	for {
		part, err := r.NextPart()
		if errors.Is(err, io.EOF) {
			return got
		}
		hubtest.Check(t, err)
		// The standard library reads names by the book, where the mail library also guesses.
		_, params, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		hubtest.Check(t, err)
		content, err := io.ReadAll(part.Body)
		hubtest.Check(t, err)
		got.files[params["filename"]] = string(content)
	}
}

func headerOf(t *testing.T, raw string) received {
	t.Helper()
	r, err := gomail.CreateReader(strings.NewReader(raw))
	hubtest.Check(t, err)
	return received{Header: r.Header}
}

func (r received) address(field string) string {
	list, _ := r.AddressList(field)
	return list[0].Address
}

// reply is top-posted, with the mail quoted below.
func (r received) reply(id, text string) string {
	quote := "\n\nOn Fri, 25 Dec 2026 at 10:00, wigwag <" + r.address("Reply-To") + "> wrote:\n> " + strings.ReplaceAll(strings.TrimSpace(r.text), "\n", "\n> ")
	return "In-Reply-To: " + r.Get("Message-Id") + "\r\n" + written(botAddress, r.address("Reply-To"), id, text+quote)
}

func written(from, to, id, text string) string {
	return fmt.Sprintf("From: Bot <%s>\r\nTo: %s\r\nMessage-ID: <%s@bot.test>\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n%s\r\n",
		from, to, id, strings.ReplaceAll(text, "\n", "\r\n"))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testenv.Eventually(t, time.Minute, what, holds)
}
