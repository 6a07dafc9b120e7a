package workers

import (
	"testing"

	"github.com/nats-io/nats.go"
)

// Nothing here is dialled.
func TestAServerOnAnotherMachineNeedsTLS(t *testing.T) {
	for server, want := range map[Server]bool{
		{NATS: "127.0.0.1"}: false, {NATS: "nats://localhost:4222, [::1]:4223"}: false, {NATS: "a.example", NATSPlain: true}: false,
		{NATS: "a.example"}: true, {NATS: "nats://localhost@a.example"}: true, {NATS: "localhost,a.example"}: true,
	} {
		_, local, err := server.hosts()
		options, _ := server.security(local)
		var set nats.Options
		for _, option := range options {
			_ = option(&set)
		}
		if err != nil || set.Secure != want {
			t.Errorf("%+v: TLS is required: %v (%v)", server, set.Secure, err)
		}
	}
}
