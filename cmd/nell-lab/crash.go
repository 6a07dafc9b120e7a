package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"nell/daemon"
	"nell/internal/fiction"
	"nell/kb"
)

type crashCommand struct {
	Kills     int    `default:"100" help:"How often to kill the daemon."`
	FullDisks int    `default:"10" help:"How often to fill its disk."`
	Seed      uint64 `default:"1" help:"Seed of the edits and the delays."`
	SmallDisk string `type:"existingdir" placeholder:"DIR" help:"A folder on a small file system, such as a 64 MB tmpfs, to fill up. Without it a limit on file size stands in for a full disk."`
}

// crashFigures counts. Lost, CheckFailures and Mismatches must be 0.
type crashFigures struct {
	Kills    int `json:"kills"`
	Reading  int `json:"kills_reading"`
	Learning int `json:"kills_learning"`
	Merging  int `json:"kills_merging"`
	// FullDisk counts the runs that the disk cut short.
	FullDisk      int `json:"full_disk_runs"`
	Acknowledged  int `json:"acknowledged"`
	Lost          int `json:"lost"`
	CheckFailures int `json:"check_failures"`
	Mismatches    int `json:"belief_mismatches"`
	Beliefs       int `json:"beliefs"`
}

// crashLab is a changing folder, a data folder that suffers, and one that does not.
type crashLab struct {
	crashFigures
	random                          *rand.Rand
	program, home, ontology, folder string
	victim                          string
	undisturbed                     *daemon.Daemon
	edition                         int
	// stageMS is a little over how long each stage took when it last ended.
	stageMS map[string]float64
	// readAll means that the victim has acknowledged the folder as it is now.
	readAll bool
	// promises are what the victim has acknowledged, as tests of its store.
	promises map[string]func(*kb.Store) bool
}

const (
	crashFiles    = 12
	crashArticles = 8 // in each file
)

func (c *crashCommand) Run() (err error) {
	lab := &crashLab{random: rand.New(rand.NewPCG(c.Seed, 0)), promises: map[string]func(*kb.Store) bool{}}
	lab.stageMS = map[string]float64{"reading": 100, "merging": 100, "learning": 500}
	if lab.home, err = os.MkdirTemp("", "nell-crash"); err != nil {
		return err
	}
	defer os.RemoveAll(lab.home)
	if lab.victim, err = os.MkdirTemp(cmp.Or(c.SmallDisk, lab.home), "victim"); err != nil {
		return err
	}
	defer os.RemoveAll(lab.victim)
	if err := lab.setUp(); err != nil {
		return err
	}
	defer lab.undisturbed.Close()
	for range c.Kills {
		if err := lab.trial(lab.kill); err != nil {
			return err
		}
	}
	for range c.FullDisks {
		if err := lab.trial(func() error { return lab.fillDisk(c.SmallDisk) }); err != nil {
			return err
		}
	}
	f := lab.crashFigures
	fmt.Printf("kills             %d (%d reading, %d learning, %d merging)\nfull disks        %d\nacknowledged      %d\nlost              %d\nfailed checks     %d\nwrong belief sets %d (of about %d beliefs)\n",
		f.Kills, f.Reading, f.Learning, f.Merging, f.FullDisk, f.Acknowledged, f.Lost, f.CheckFailures, f.Mismatches, f.Beliefs)
	if err := printFigures(f); err != nil || f.Lost+f.CheckFailures+f.Mismatches == 0 {
		return err
	}
	return errors.New("the daemon did not survive every crash")
}

func (lab *crashLab) setUp() (err error) {
	lab.ontology, lab.folder = filepath.Join(lab.home, "world.yaml"), filepath.Join(lab.home, "articles")
	if lab.program, err = buildNell(lab.home); err != nil {
		return err
	}
	err = errors.Join(os.Mkdir(lab.folder, 0o700), os.WriteFile(lab.ontology, fiction.Ontology(), 0o600))
	for file := range crashFiles {
		err = errors.Join(err, lab.rewrite(file))
	}
	if err != nil {
		return err
	}
	if _, err := lab.nell("learn", "--model", "none", "--ontology", lab.ontology, lab.folder); err != nil {
		return err
	}
	if lab.undisturbed, err = daemon.Open(daemon.Options{Dir: filepath.Join(lab.home, "undisturbed"), Create: true, Settings: daemon.Settings{EncoderSettings: compactEncoder}}); err != nil {
		return err
	}
	_, err = lab.undisturbed.AddSources(kb.SourceOptions{}, lab.folder)
	return errors.Join(err, lab.undisturbed.UseOntology(lab.ontology))
}

func (lab *crashLab) nell(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command(lab.program, append(args, "--data", lab.victim)...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("nell %s: %w: %s", args[0], err, &stderr)
	}
	return out, nil
}

// rewrite gives a file a new edition of its articles, with some left out.
func (lab *crashLab) rewrite(file int) error {
	var lines bytes.Buffer
	lab.edition++
	for n := file * crashArticles; n < (file+1)*crashArticles; n++ {
		if n < fiction.Seeds || lab.random.IntN(5) > 0 {
			record := map[string]string{"url": "https://gazetteer.example/" + strconv.Itoa(n), "text": fiction.Text(n, lab.edition)}
			if err := json.NewEncoder(&lines).Encode(record); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(filepath.Join(lab.folder, fmt.Sprintf("%d.jsonl", file)), lines.Bytes(), 0o600)
}

// trial edits the folder, lets a disaster strike, and inspects what is left.
func (lab *crashLab) trial(disaster func() error) error {
	for _, file := range lab.random.Perm(crashFiles)[:crashFiles/2] {
		if err := lab.rewrite(file); err != nil {
			return err
		}
	}
	lab.readAll = false
	if err := disaster(); err != nil {
		return err
	}
	if err := lab.promiseDocuments(); err != nil {
		return err
	}
	if _, err := lab.nell("check"); err != nil {
		lab.CheckFailures++
		fmt.Fprintln(os.Stderr, err)
	}
	return errors.Join(lab.countLost(), lab.compareBeliefs())
}

func (lab *crashLab) promise(name string, kept func(*kb.Store) bool) {
	lab.Acknowledged++
	lab.promises[name] = kept
}

// promiseDocuments holds the victim to every document, if it has logged them as read.
func (lab *crashLab) promiseDocuments() error {
	delete(lab.promises, "the documents")
	if !lab.readAll {
		return nil
	}
	_, unread := lab.undisturbed.Read(context.Background())
	want, err := lab.undisturbed.KB.Contents()
	lab.promise("the documents", func(s *kb.Store) bool {
		got, _ := s.Contents()
		return slices.Equal(got.Documents, want.Documents)
	})
	return errors.Join(unread, err)
}

func (lab *crashLab) countLost() error {
	d, err := daemon.Open(daemon.Options{Dir: lab.victim})
	if err != nil {
		return err
	}
	for name, kept := range lab.promises {
		if !kept(d.KB) {
			lab.Lost++
			delete(lab.promises, name)
			fmt.Fprintln(os.Stderr, "lost:", name)
		}
	}
	// A verdict that was stored but not acknowledged counts for both folders too.
	stored, err := d.KB.VerdictLog()
	copied, _ := lab.undisturbed.KB.VerdictLog()
	for _, entry := range stored[min(len(copied), len(stored)):] {
		_, failed := lab.undisturbed.KB.Judge(entry.Verdict)
		err = errors.Join(err, failed)
	}
	return errors.Join(err, d.Close())
}

// compareBeliefs settles both folders. Their iteration numbers may differ.
func (lab *crashLab) compareBeliefs() error {
	ctx := context.Background()
	var want bytes.Buffer
	if _, err := lab.undisturbed.Learn(ctx, daemon.LearnOptions{}); err != nil {
		return err
	}
	if _, err := lab.nell("learn", "--model", "none"); err != nil {
		return err
	}
	got, err := lab.nell("export")
	if err := errors.Join(err, lab.undisturbed.Export(ctx, &want, daemon.ExportOptions{})); err != nil {
		return err
	}
	statements := func(tsv []byte) (rows []string) {
		for line := range strings.Lines(string(tsv)) {
			rows = append(rows, strings.Join(strings.Split(line, "\t")[:4], "\t"))
		}
		return rows
	}
	victim, undisturbed := statements(got), statements(want.Bytes())
	if lab.Beliefs = len(victim) - 1; !slices.Equal(victim, undisturbed) {
		lab.Mismatches++
		fmt.Fprintf(os.Stderr, "after a crash: %.300q\nundisturbed:   %.300q\n", without(victim, undisturbed), without(undisturbed, victim))
	}
	return nil
}

func without(rows, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(others, row) }), "; ")
}

// fillDisk has nell learn with little or no room to write.
func (lab *crashLab) fillDisk(smallDisk string) error {
	limit, cause := strconv.Itoa(1<<(2+lab.random.IntN(8))), "file too large" // blocks of 512 bytes
	if smallDisk != "" {
		limit, cause = "unlimited", "no space left"
		ballast, err := fillUp(smallDisk, lab.random.Int64N(64<<10))
		defer os.Remove(ballast)
		if err != nil {
			return err
		}
	}
	out, err := exec.Command("sh", "-c", `ulimit -f "$1" && exec "$2" learn --model none --data "$3"`, "sh", limit, lab.program, lab.victim).CombinedOutput()
	if err != nil && !bytes.Contains(out, []byte(cause)) {
		return fmt.Errorf("a full disk was not reported as one: %w: %s", err, out)
	}
	if err != nil {
		lab.FullDisk++
	}
	return nil
}

// fillUp writes a file that leaves only spare bytes on a small file system.
func fillUp(dir string, spare int64) (ballast string, err error) {
	const most = 1 << 30
	file, err := os.CreateTemp(dir, "ballast")
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := io.CopyN(file, rand.NewChaCha8([32]byte{}), most)
	if !errors.Is(err, syscall.ENOSPC) {
		return file.Name(), cmp.Or(err, fmt.Errorf("%s has over 1 GiB free: give a smaller file system", dir))
	}
	return file.Name(), file.Truncate(max(0, size-spare))
}
