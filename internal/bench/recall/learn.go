package recall

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"nell/daemon"
	"nell/engine"
	"nell/internal/atomicfile"
	"nell/internal/bench/peer"
	"nell/internal/service/annotate"
	"nell/kb"
)

// LearnOptions configures the learning of each domain.
type LearnOptions struct {
	Settings daemon.Settings
	Ablation engine.Options
	// WeightDirectory, if set, has statement weights for each domain, in NAME.json.
	WeightDirectory string
	// RoundCount is how many rounds to run. 0 means until the beliefs converge.
	RoundCount int
}

// LearnCost covers the child process from its start to the end of learning. It excludes the export.
type LearnCost struct {
	CPUSeconds, WallSeconds float64
	RoundCount              int
	// IsWarm means that the data directory existed, so annotations may have been cached.
	IsWarm bool
	// Annotation says which encoder was used, and how much of the text it read.
	Annotation annotate.Status
}

type learnJob struct {
	LearnOptions
	Domain                    Domain
	DataDirectory, ExportPath string
}

// ServeLearnJob is the child process of RunDomain. It reads a job from input,
// runs it, and writes a LearnCost to output, both as JSON.
func ServeLearnJob(ctx context.Context, input io.Reader, output io.Writer) error {
	var job learnJob
	if err := json.NewDecoder(input).Decode(&job); err != nil {
		return fmt.Errorf("decode the job: %w", err)
	}
	cost, err := job.run(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(output).Encode(cost)
}

// run makes the calls that `nell learn` and `nell export` make.
func (j learnJob) run(ctx context.Context) (cost LearnCost, err error) {
	start := time.Now()
	instance, isWarm, err := OpenDomain(j.Domain, j.DataDirectory, j.Settings)
	if err != nil {
		return cost, err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	cost.IsWarm = isWarm
	if j.WeightDirectory != "" {
		data, err := os.ReadFile(filepath.Join(j.WeightDirectory, j.Domain.Name+".json"))
		if err == nil {
			err = json.Unmarshal(data, &j.Ablation.StatementWeights)
		}
		if err != nil {
			return cost, fmt.Errorf("read the statement weights: %w", err)
		}
	}
	options := daemon.LearnOptions{Iterations: j.RoundCount}
	// The daemon treats any tuned pass as an experiment, so a default run must leave Tune nil.
	if j.Ablation.Uncoupled || len(j.Ablation.Without) > 0 || j.WeightDirectory != "" {
		options.Tune = func(input *engine.Input) { input.Options = j.Ablation }
	}
	if _, err := instance.Learn(ctx, options); err != nil {
		return cost, err
	}
	cost.CPUSeconds, cost.WallSeconds = peer.GetCPUSeconds(), time.Since(start).Seconds()
	state, err := instance.KB.State()
	if err != nil {
		return cost, err
	}
	status, err := instance.Status()
	if err != nil {
		return cost, err
	}
	cost.RoundCount, cost.Annotation = state.Rounds, status.Annotation
	return cost, atomicfile.WriteShared(j.ExportPath, func(output io.Writer) error {
		return instance.Export(ctx, output, daemon.ExportOptions{})
	})
}

// OpenDomain starts a knowledge base with a domain's ontology and sources. isWarm reports that
// dataDirectory existed, so that it may hold annotations.
func OpenDomain(domain Domain, dataDirectory string, settings daemon.Settings) (_ *daemon.Daemon, isWarm bool, err error) {
	if isWarm, err = resetDataDirectory(dataDirectory); err != nil {
		return nil, false, err
	}
	instance, err := daemon.Open(daemon.Options{Dir: dataDirectory, Create: true, Settings: settings})
	if err != nil {
		return nil, false, err
	}
	if err = instance.UseOntology(filepath.Join(domain.Directory, "ontology.yaml")); err == nil {
		_, err = instance.StoreSources(kb.SourceOptions{}, domain.SourcePaths...)
	}
	if err != nil {
		return nil, false, errors.Join(err, instance.Close())
	}
	return instance, isWarm, nil
}

// resetDataDirectory removes the beliefs and the index of an earlier run, which
// would otherwise be continued or returned unchanged, and keeps its annotations.
func resetDataDirectory(directory string) (existed bool, err error) {
	if _, err := os.Stat(directory); errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return true, errors.Join(os.RemoveAll(filepath.Join(directory, "kb.db")), os.RemoveAll(filepath.Join(directory, "corpus")))
}
