package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/crypto/acme/autocert"

	"github.com/wigwag-mcp/wigwag/internal/durable"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// FolderName is where certificates are kept in the state folder. Without its dot, it would pass for a Signal account's.
const FolderName = "hub.certificates"

// A folder holds the account's key and the certificates from one authority. It implements [autocert.Cache].
type folder struct{ autocert.DirCache }

// folderOf keeps authorities apart, so that a trial with a staging server leaves no certificate that would be served later.
func folderOf(config Config) folder {
	return folder{autocert.DirCache(filepath.Join(config.StateDir, FolderName, secret.Digest(config.Directory)[:16]))}
}

func (f folder) path(name string) string { return filepath.Join(string(f.DirCache), name) }

func (f folder) make() error {
	if err := os.MkdirAll(string(f.DirCache), 0o700); err != nil {
		return fmt.Errorf("%w; --domain keeps its certificate in the state folder, so give a --state-dir that wigwag can write in", err)
	}
	return nil
}

// Put syncs the file to disk, since autocert never replaces an account key that a power cut has left empty.
func (f folder) Put(_ context.Context, name string, data []byte) error {
	return durable.WriteFile(f.path(name), data, 0o600)
}

// load reads autocert's file for name, which has the key and then the chain.
func (f folder) load(name string) (*x509.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(f.path(name), f.path(name))
	if err != nil {
		return nil, err
	}
	return pair.Leaf, pair.Leaf.VerifyHostname(name)
}

// hasValid reports whether autocert will take the stored certificate, and order none.
func (f folder) hasValid(name string) bool {
	leaf, err := f.load(name)
	if err != nil {
		return false
	}
	now := time.Now()
	return now.After(leaf.NotBefore) && now.Before(leaf.NotAfter)
}
