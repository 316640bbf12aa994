package files

import (
	"errors"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// checkSystem fails closed: the rules know neither where Windows keeps secrets nor how it marks a download.
func checkSystem() error {
	return fault.Invalid("On Windows wigwag cannot send or save files. The user can run it in WSL, or use Signal's own app.")
}

func quarantineAttribute() string { return "" }

func setQuarantine(*os.File, string) error { return errors.ErrUnsupported }
