package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nell/web"
)

// mcpCommand speaks MCP in the process that the assistant started, and runs each
// call as a command of its own. So it holds the data folder only for a moment,
// and outlives any daemon.
type mcpCommand struct {
	Call web.ToolCall `kong:"-"`
}

func (*mcpCommand) Help() string {
	return `Name it in your assistant's settings, with the data folder's full path:

	{"command": "nell", "args": ["mcp", "--data", "/home/me/nell-data"]}`
}

func (*mcpCommand) runHere(ctx context.Context, g *globals, c console) error {
	var turn sync.Mutex // calls would otherwise queue on the store's lock, which is slow
	server := web.NewMCP(func(ctx context.Context, call web.ToolCall) (any, error) {
		turn.Lock()
		defer turn.Unlock()
		var answer bytes.Buffer
		if err := runAnywhere(ctx, g, "nell mcp", &mcpCommand{call}, console{out: &answer, err: c.err}); err != nil {
			return nil, withRemedy(err)
		}
		return json.RawMessage(answer.Bytes()), nil
	})
	return server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(c.in), Writer: unclosed{c.out}})
}

func (c *mcpCommand) execute(ctx context.Context, s *session) error {
	answer, err := c.Call.Answer(ctx, s.daemon)
	if err != nil {
		return err
	}
	return s.printJSON(answer)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
