package main

// The settings are the flags of run. Each takes its value from the command line,
// else from a NELL_ variable, else from the config file, else from its default.
// Learn and worker share those that they have flags for, and every command shares data.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v4"

	"nell/daemon"
	"nell/internal/bounded"
	"nell/internal/service/annotate"
)

const (
	configVersion  = "1"
	maxConfigBytes = 1 << 20
)

// configurable are the commands that have other settings than data.
var configurable = []string{"run", "learn", "worker", "discover", "taxonomy"}

// settingsOf returns the flags that are settings, by name: those of a command,
// or all if it is run.
func settingsOf(app *kong.Application, command string) map[string]*kong.Flag {
	flagsOf := func(name string) map[string]*kong.Flag {
		flags := map[string]*kong.Flag{}
		for _, node := range app.Children {
			for _, flag := range slices.Concat(app.Flags, node.Flags) {
				if node.Name == name && flag.Name != "help" && flag.Name != "config" && flag.Name != "version" {
					flags[flag.Name] = flag
				}
			}
		}
		return flags
	}
	all, own := flagsOf("run"), flagsOf(command)
	maps.DeleteFunc(own, func(name string, _ *kong.Flag) bool {
		return all[name] == nil || name != "data" && !slices.Contains(configurable, command)
	})
	return own
}

// nameVariables gives each setting its variable: NELL_DISK_BUDGET.
func nameVariables(k *kong.Kong) error {
	for _, command := range configurable {
		for name, flag := range settingsOf(k.Model, command) {
			flag.Envs = []string{"NELL_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
			flag.Tag.Envs = flag.Envs
		}
	}
	return nil
}

// BeforeResolve reads the config file. Commands that have no setting but data
// leave the one in the data folder alone, so a slip in it cannot lock them out.
func (*globals) BeforeResolve(ctx *kong.Context) error {
	values := map[string]string{}
	for _, flag := range ctx.Model.Flags {
		values[flag.Name], _ = ctx.FlagValue(flag).(string)
	}
	command, _, _ := strings.Cut(ctx.Command(), " ")
	own, path := settingsOf(ctx.Model, command), values["config"]
	if path == "" && len(own) <= 1 {
		return nil
	}
	if path == "" {
		path = filepath.Join(values["data"], daemon.ConfigName)
	}
	config, err := readConfig(path, settingsOf(ctx.Model, "run"))
	if errors.Is(err, fs.ErrNotExist) && values["config"] == "" {
		return nil
	}
	if err != nil {
		return err
	}
	if config["data"] != nil && values["config"] == "" {
		return fmt.Errorf("%s is in the data folder, so it cannot set data: remove that line, or name the file with --config", path)
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if own[flag.Name] != flag || os.Getenv(flag.Envs[0]) != "" {
			return nil, nil
		}
		return config[flag.Name], nil
	}))
	return nil
}

// readConfig returns the file's values, each a string or a list, by flag name.
func readConfig(path string, settings map[string]*kong.Flag) (map[string]any, error) {
	entries, err := readMapping(path)
	if err != nil {
		return nil, err
	}
	config, lines := map[string]any{}, map[string]int{}
	for entry := range slices.Chunk(entries, 2) {
		key, node := entry[0], entry[1]
		name := strings.Join(strings.FieldsFunc(strings.ToLower(key.Value), func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }), "-")
		switch {
		case lines[name] != 0:
			err = fmt.Errorf("%s is set on line %d too: keep one", name, lines[name])
		case name == "version" && node.Value != configVersion:
			err = fmt.Errorf("version %s is not the format that this nell reads, which is %s: upgrade nell", node.Value, configVersion)
		case name == "version":
		case settings[name] == nil:
			err = fmt.Errorf("unknown setting %q: %s", key.Value, settingHint(name, settings))
		default:
			config[name], err = settingValue(settings[name], node, filepath.Dir(path))
		}
		if lines[name] = key.Line; err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, key.Line, err)
		}
	}
	return config, nil
}

// readMapping returns the keys and values of a YAML file, in turn.
func readMapping(path string) ([]*yaml.Node, error) {
	data, err := bounded.ReadFile(path, maxConfigBytes)
	if err != nil {
		return nil, fmt.Errorf("read the config %s: %w", path, err)
	}
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")) // as copied from a web page
	var entries []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, fmt.Errorf(`%s: %w; save it as UTF-8, indent with spaces, and put quotes round a schedule, as in "@daily"`, path, err)
		}
		if root := document.Content[0]; root.Kind == yaml.MappingNode {
			entries = append(entries, root.Content...)
		} else if root.Tag != "!!null" {
			return nil, fmt.Errorf("%s:%d: write one setting a line, with a colon and a space, as in `listen: 127.0.0.1:8080`", path, root.Line)
		}
	}
}

func settingHint(name string, settings map[string]*kong.Flag) string {
	if name == "source" || name == "sources" {
		return "sources are remembered in the data folder; use `nell source add`"
	}
	for _, known := range slices.Sorted(maps.Keys(settings)) {
		if len(name) < 2*len(known) && levenshtein.ComputeDistance(name, known) <= 2 {
			return fmt.Sprintf("did you mean %s?", known)
		}
	}
	return "the settings are the flags of `nell run --help`"
}

// settingValue checks a value as the flag would, so that a fault has its line.
// A path is relative to the file's folder. An empty value leaves the default.
func settingValue(flag *kong.Flag, node *yaml.Node, dir string) (value any, err error) {
	var text string
	var list []string
	switch {
	case node.Tag == "!!null":
		return nil, nil
	case node.Decode(&text) == nil:
		text = strings.TrimSpace(text)
		isPath := flag.Tag.Type == "path" || flag.Name == "model" && annotate.ModelChoice(text).IsDirectory()
		if isPath && !filepath.IsAbs(text) && !strings.HasPrefix(text, "~/") {
			text = filepath.Join(dir, text)
		}
		if flag.Enum != "" {
			text = strings.ToLower(text)
		}
		value = text
	case flag.IsSlice() && node.Decode(&list) == nil:
		value = strings.Join(list, ",")
	default:
		return nil, fmt.Errorf("%s takes a single value", flag.Name)
	}
	if flag.Enum != "" && !flag.EnumMap()[text] {
		return nil, fmt.Errorf("%s must be one of %s, not %q", flag.Name, flag.Enum, text)
	}
	scan := kong.Scan().PushTyped(value, kong.FlagValueToken)
	if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scan}, reflect.New(flag.Target.Type()).Elem()); err != nil {
		return nil, fmt.Errorf("%s: %w", flag.Name, err)
	}
	return value, nil
}
