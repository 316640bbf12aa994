package signalclitest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// RunProgram is the fake's main function. It finds its World beside the name it was run by, or on PATH.
func RunProgram() int {
	signal.Ignore(syscall.SIGPIPE) // The real one ignores write errors.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	socket, found := findWorldSocket()
	if !found {
		fmt.Fprintln(os.Stderr, "This fake found no World. Run it from the folder that World.Install returns.")
		return signalcli.ExitUnexpected
	}
	f := &fake{pid: os.Getpid(), env: os.Environ(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return f.run(ctx, socket, os.Args[1:])
}

func findWorldSocket() (path string, found bool) {
	dirs := append([]string{filepath.Dir(os.Args[0])}, filepath.SplitList(os.Getenv("PATH"))...)
	for _, dir := range dirs {
		path := filepath.Join(dir, worldSocket)
		if _, err := os.Stat(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// fake is one run of signal-cli.
type fake struct {
	// pid is 0 for a run inside the test.
	pid            int
	env            []string
	stdin          io.Reader
	stdout, stderr io.Writer
	// onListening, if set, is given the address of each listener, by its flag.
	onListening func(addresses map[string]string)

	world    *rpc.Client
	settings Settings
	flags    map[string]string
	keys     keyStore
}

// run carries out a command line, and returns the exit code. The end of ctx stands for SIGTERM.
func (f *fake) run(ctx context.Context, worldAddress string, args []string) int {
	err := f.runCommand(ctx, worldAddress, args)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		return 0 // The real one also exits 0 on SIGTERM.
	}
	fmt.Fprintln(f.stderr, err)
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return signalcli.ExitUnexpected
}

func (f *fake) runCommand(ctx context.Context, worldAddress string, args []string) error {
	world, err := rpc.Dial("unix", worldAddress)
	if err != nil {
		return err
	}
	f.world = world
	defer f.world.Close()
	if err := f.world.Call("World.Hello", Start{PID: f.pid, Args: args}, &f.settings); err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	go func() {
		_ = f.callWorld("AwaitEnd", nothing) // However it returns, the World is gone.
		end()
	}()

	if f.settings.OldJava {
		return exitWith(signalcli.ExitUser, "%s", Failure("Java 17").Log())
	}
	command, flags, err := parseArguments(args)
	if err != nil {
		return err
	}
	f.flags = flags
	f.keys = keyStore(flags["--config"])
	switch {
	case flags["--version"] != "":
		if _, err := f.loadConfig(); err != nil {
			return err
		}
		fmt.Fprintln(f.stdout, "signal-cli", f.settings.Version)
		return nil
	case f.keys == "":
		return errors.New("this fake needs --config, so that it never touches a real account")
	}
	if err := f.checkMachine(command); err != nil {
		return err
	}
	switch command {
	case "link":
		return f.link(ctx)
	case "listAccounts":
		return f.listAccounts()
	}
	return f.serve(ctx, command)
}

// callWorld calls a method of [session] that has no result.
func (f *fake) callWorld(method string, arg any) error {
	return f.world.Call("World."+method, arg, new(None))
}

func (f *fake) listAccounts() error {
	accounts, err := f.keys.list()
	if err != nil {
		return err
	}
	if f.flags["--output"] != "json" {
		for _, account := range accounts {
			fmt.Fprintln(f.stdout, "Number:", account.Number)
		}
		return nil
	}
	numbers := []object{}
	for _, account := range accounts {
		numbers = append(numbers, object{"number": account.Number})
	}
	fmt.Fprintf(f.stdout, "%s\n", encode(numbers))
	return nil
}

// link prints the URI of a code, and waits for the test to scan it.
func (f *fake) link(ctx context.Context) error {
	if err := f.callWorld("StartLink", nothing); err != nil {
		return exitWith(signalcli.ExitIO, "%v", err)
	}
	uri := "sgnl://linkdevice?uuid=" + rand.Text() + "%3D%3D&pub_key=" + rand.Text() + "%2B" + rand.Text()
	fmt.Fprintln(f.stdout, uri)
	var device Device
	request := LinkRequest{URI: uri, DeviceName: cmp.Or(f.flags["--name"], "cli")}
	scan := f.world.Go("World.Link", request, &device, nil)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-scan.Done:
	}
	if scan.Error != nil {
		return exitWith(signalcli.ExitIO, "%v", scan.Error)
	}
	fmt.Fprintf(f.stderr, "INFO  ProvisioningManagerImpl - Received link information from %s, linking in progress ...\n", device.Number)

	accounts, err := f.keys.list()
	if err != nil {
		return err
	}
	for _, account := range accounts {
		if account.Number == device.Number && f.isStillLinked(account) {
			return exitWith(signalcli.ExitUser, "The user %s already exists\nDelete %q before trying again.", account.Number, f.keys.dataPath(account.Path))
		}
	}
	if err := f.keys.saveLinked(device); err != nil {
		return err
	}
	fmt.Fprintln(f.stdout, "Associated with:", device.Number)
	return nil
}

// isStillLinked reports whether both the account's file and the server say so.
func (f *fake) isStillLinked(account listedAccount) bool {
	device, registered, _ := f.keys.load(account) // An unreadable file is not registered.
	if !registered {
		return false
	}
	return f.callWorld("CheckDevice", device) == nil
}
