package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// keepOutOfGit has git ignore each file with a key, and each of the project's, which name this machine's paths.
// A .gitignore beside the file outranks every other, and also holds after a later `git init`.
func (p *plan) keepOutOfGit() {
	var files []string
	var ignores []change
	for _, c := range p.changes {
		inProject := p.hub && !p.recipe.noProjectSettings && filepath.Dir(filepath.Dir(c.File)) == p.Project && c.Tree == ""
		file := resolveLinks(c.File)
		if !c.secret && !inProject || filepath.Base(file) == ".gitignore" || slices.Contains(files, file) {
			continue
		}
		files = append(files, file)
		versioned := workTree(filepath.Dir(file)) != ""
		if versioned {
			p.fail(p.checkUntracked(file))
		}
		if dir := filepath.Dir(file); versioned || inProject {
			ignores = append(ignores, ignoring(dir, filepath.Base(file)), ignoring(dir, scratchName))
		}
	}
	p.changes = append(ignores, p.changes...) // first in, and last out
}

func ignoring(dir, name string) change {
	line := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	return change{place: at(filepath.Join(dir, ".gitignore")), Mark: fmt.Sprintf("%q", line), value: line, Yields: true}
}

// workTree is the top of the checkout that holds dir, or empty.
func workTree(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (p *plan) checkUntracked(file string) error {
	tracked, err := exec.CommandContext(p.ctx, "git", "-C", workTree(filepath.Dir(file)), "ls-files", "--", ":(literal,icase)"+file).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(failed.Stderr)))
	}
	if err != nil {
		return fmt.Errorf("cannot tell whether git tracks %s (%w); make `git status` work there", file, err)
	}
	if len(tracked) > 0 {
		return fmt.Errorf("git tracks %s, and what would be added is for you alone; run `%s` first, or connect the host by hand with the key in a variable",
			file, shell([]string{"git", "rm", "--cached", file}))
	}
	return nil
}

// repository is the main checkout of the project's repository, or the project if it has none.
func (p *plan) repository() string {
	out, _ := exec.CommandContext(p.ctx, "git", "-C", p.Project, "rev-parse", "--path-format=absolute", "--git-common-dir").Output()
	if common := strings.TrimSpace(string(out)); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	if top := workTree(p.Project); top != "" {
		return top
	}
	return p.Project
}
