// Package peer supports benchmarks that compare NELL with a Python program in
// tools/peers: it runs the program, prepares its input, and measures CPU time.
package peer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Python locates the peers and their interpreter. Its tags make each field a flag of nell-lab.
type Python struct {
	ToolsDirectory string `name:"tools" default:"tools" type:"path" placeholder:"DIR" help:"The repository's tools directory (default ${default})."`
	Interpreter    string `name:"python" placeholder:"COMMAND" help:"A Python with the dependencies of tools/pyproject.toml (default: that of tools/.venv)."`
}

// RunModule runs peers.module with sentences as JSON on its standard input, and decodes its output into result.
func (p Python) RunModule(ctx context.Context, module string, arguments, sentences []string, result any) error {
	interpreter := cmp.Or(p.Interpreter, filepath.Join(p.ToolsDirectory, ".venv", "bin", "python"))
	command := exec.CommandContext(ctx, interpreter, append([]string{"-m", "peers." + module}, arguments...)...)
	command.Env = append(os.Environ(), "PYTHONPATH="+p.ToolsDirectory, "OPENBLAS_NUM_THREADS=1", "TOKENIZERS_PARALLELISM=false")
	if err := RunJSON(command, sentences, result); err != nil {
		return fmt.Errorf("run peers.%s: %w; run `uv sync --project tools`, or pass --python", module, err)
	}
	return nil
}

// RunJSON runs command with input as JSON on its standard input, and decodes its
// standard output into output. Its standard error is passed through.
func RunJSON(command *exec.Cmd, input, output any) error {
	encodedInput, err := json.Marshal(input)
	if err != nil {
		return err
	}
	command.Stdin, command.Stderr = bytes.NewReader(encodedInput), os.Stderr
	encodedOutput, err := command.Output()
	if err != nil {
		return err
	}
	return json.Unmarshal(encodedOutput, output)
}
