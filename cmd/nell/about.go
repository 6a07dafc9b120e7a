package main

import (
	"context"
	"fmt"
	"runtime"

	"nell/daemon"
	"nell/kb"
)

type versionCommand struct{}

func (versionCommand) Help() string {
	return `Example:

	nell version`
}

func (versionCommand) runHere(_ context.Context, _ *globals, c console) error {
	_, err := fmt.Fprintln(c.out, versionLine())
	return err
}

func versionLine() string {
	return fmt.Sprintf("nell %s (store format %d, %s, %s/%s)", daemon.Version(), kb.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return `Add one of these to the shell's start-up file:

	eval "$(nell completion bash)"
	eval "$(nell completion zsh)"
	nell completion fish | source`
}

// completionScripts have the shell call nell with the line so far in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C nell nell",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C nell nell",
	"fish": "complete -c nell -a '(env COMP_LINE=(commandline -cp) nell)'",
}

func (c *completionCommand) runHere(_ context.Context, _ *globals, con console) error {
	_, err := fmt.Fprintln(con.out, completionScripts[c.Shell])
	return err
}
