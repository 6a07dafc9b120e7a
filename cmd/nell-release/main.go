// Nell-release builds the release archives, without cgo. Run it from the root of a clone.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

type release struct {
	Targets []string `arg:"" optional:"" help:"Systems to build for, as OS/ARCH (default: Linux and macOS on amd64 and arm64, and Windows on amd64)."`
	Output  string   `short:"o" default:"dist" type:"path" placeholder:"DIR" help:"Folder for the archives (default ${default})."`
}

// targets are those that were named, or else all of a release.
func (r *release) targets() []string {
	if len(r.Targets) > 0 {
		return r.Targets
	}
	return []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}
}

func main() {
	ctx := kong.Parse(&release{}, kong.Name("nell-release"), kong.Description("Build an archive of nell for each system, and their checksums."))
	ctx.FatalIfErrorf(ctx.Run())
}

func (r *release) Run() error {
	if err := os.MkdirAll(r.Output, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range r.targets() {
		name, archive, err := build(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(r.Output, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(r.Output, name))
	}
	return os.WriteFile(filepath.Join(r.Output, "SHA256SUMS"), sums, 0o644)
}

// target is a system to build for.
type target struct{ system, arch string }

// goTool runs go for the target, and returns its output.
func (t target) goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch), os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(out), nil
}

// build returns an archive that is named after the version in its program.
func build(systemAndArch string) (name string, archive []byte, err error) {
	var t target
	if t.system, t.arch, _ = strings.Cut(systemAndArch, "/"); t.system == "" || t.arch == "" {
		return "", nil, errors.New("write a target like linux/amd64")
	}
	dir, err := os.MkdirTemp("", "nell-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	program, suffix, pack := "nell", ".tar.gz", packTar
	if t.system == "windows" {
		program, suffix, pack = "nell.exe", ".zip", packZip
	}
	path := filepath.Join(dir, program)
	if _, err := t.goTool("build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", path, "./cmd/nell"); err != nil {
		return "", nil, err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	files, err := t.papers()
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("nell_%s_%s_%s", strings.Trim(info.Main.Version, "v()"), t.system, t.arch)
	archive, err = pack(folder, append(files, file{program, path, 0o755}))
	return folder + suffix, archive, err
}

// file is an entry of an archive.
type file struct {
	name, source string
	mode         fs.FileMode
}

// papers are the manual, the service files, and the licence of Go and of each module in the program.
func (t target) papers() (files []file, err error) {
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "LICENSE", "NOTICE.md", "docs/*.md", "docs/images/*", "deploy/*", "seeds/*.yaml"} {
		paths, _ := filepath.Glob(filepath.FromSlash(pattern)) // the patterns are sound
		for _, path := range paths {
			files = append(files, file{filepath.ToSlash(path), path, 0o644})
		}
	}
	modules, err := t.goTool("list", "-deps", "-f", "{{if .Standard}}go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}", "./cmd/nell")
	seen := map[string]bool{}
	for line := range strings.Lines(modules) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if seen[module] {
			continue
		}
		seen[module] = true
		entries, _ := os.ReadDir(dir) // the build has just read it
		for _, entry := range entries {
			if name := strings.ToUpper(entry.Name()); !entry.IsDir() && (strings.Contains(name, "LICEN") || strings.HasPrefix(name, "COPYING") || strings.HasPrefix(name, "NOTICE")) {
				files = append(files, file{"licences/" + module + "/" + entry.Name(), filepath.Join(dir, entry.Name()), 0o644})
			}
		}
	}
	return files, err
}
