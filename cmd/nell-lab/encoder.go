package main

import (
	"context"
	"fmt"

	"nell/internal/bench/encoder"
	"nell/internal/bench/peer"
)

type encoderCommand struct {
	Model     string   `help:"An uncased BERT model: a hub repository or a directory (default ${default})." default:"intfloat/e5-small-v2" placeholder:"NAME"`
	Domains   []string `help:"Draw the sentences from only these directories of bench/domains." placeholder:"NAME"`
	Sentences int      `help:"How many sentences to encode (default ${default})." default:"500" placeholder:"N"`
	Repeats   int      `help:"Report the best of N runs of each runtime (default ${default})." default:"3" placeholder:"N"`
	peer.Python
}

func (c *encoderCommand) Run(shared sharedDir) error {
	domains, err := shared.listDomains(c.Domains)
	if err != nil {
		return err
	}
	config := encoder.Config{Python: c.Python, Model: c.Model, SentenceCount: c.Sentences, RepeatCount: c.Repeats}
	for _, domain := range domains {
		config.SourcePaths = append(config.SourcePaths, domain.SourcePaths...)
	}
	result, err := encoder.Run(context.Background(), config)
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d tokens, one thread\n%-28s %15s\n", c.Model, result.TokenCount, "runtime", "tokens a CPU s")
	fmt.Printf("%-28s %15.0f\n", "NELL", result.Ours)
	fmt.Printf("%-28s %15.0f\n", "ONNX Runtime "+result.RuntimeVersion+", fp32", result.PeerFP32)
	fmt.Printf("%-28s %15.0f\n", "ONNX Runtime "+result.RuntimeVersion+", int8", result.PeerInt8)
	return printFigures(map[string]float64{
		"tokens_per_cpu_second": result.Ours, "ratio_to_onnx_fp32": result.Ours / result.PeerFP32, "ratio_to_onnx_int8": result.Ours / result.PeerInt8,
		"onnx_fp32_tokens_per_cpu_second": result.PeerFP32, "onnx_int8_tokens_per_cpu_second": result.PeerInt8,
	})
}
