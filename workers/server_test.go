package workers_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"github.com/rs/zerolog"

	"nell/daemon"
	"nell/workers"
)

func wantRefusal(t *testing.T, to workers.Server, want string) {
	t.Helper()
	p, err := workers.NewPool(t.Context(), workers.PoolSettings{Server: to}, "", zerolog.Nop())
	if err == nil {
		p.Close()
	}
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v, want %q and no password", err, want)
	}
}

func wantAJobDone(t *testing.T, to workers.Server) {
	p := newPool(t, workers.PoolSettings{Server: to, WorkerWait: time.Hour})
	w := workers.NewWorker(workers.WorkerSettings{Server: to}, daemon.Version(), zerolog.Nop())
	w.AroundBatches(func(workers.Handler) workers.Handler { return echo })
	employ(t, w)
	noError(analyse(t.Context(), p)())
}

func writeSecret(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "secret")
	noError(os.WriteFile(path, data, 0o600))
	return path
}

func TestPasswordsAreUsedAndNeverShown(t *testing.T) {
	s := newServer(t, server.Options{JetStream: true, Username: "nell", Password: "open/sesame"})
	wantRefusal(t, workers.Server{NATS: s.address()}, "USER:PASSWORD@")
	wantRefusal(t, workers.Server{NATS: "nats://nell:sesame@" + s.address()}, "Authorization")
	wantRefusal(t, workers.Server{NATS: "nats://nell:open/sesame@" + s.address()}, "%2F")
	wantRefusal(t, workers.Server{NATS: "nats://sesame,1@" + s.address()}, "%2C")
	right := workers.Server{NATS: "nell:open%2Fsesame@" + s.address()}
	wantAJobDone(t, right)
}

func TestACredentialsFile(t *testing.T) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	accounts := &server.MemAccResolver{}
	for _, key := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		if key == account {
			claims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
		}
		noError(accounts.Store(claims.Subject, must(claims.Encode(operator))))
	}
	s := newServer(t, server.Options{
		JetStream: true, TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: accounts, SystemAccount: must(system.PublicKey()),
	})
	file := must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), must(user.Seed())))
	wantRefusal(t, workers.Server{NATS: s.address()}, "--nats-creds")
	right := workers.Server{NATS: s.address(), NATSCreds: writeSecret(t, file)}
	wantAJobDone(t, right)
}

func TestTLSWithAClientCertificate(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	cert := writeSecret(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}))
	key := writeSecret(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	config := must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true}))
	s := newServer(t, server.Options{JetStream: true, TLSConfig: config, TLSTimeout: 60})
	wantRefusal(t, workers.Server{NATS: s.address()}, "certificate")
	wantRefusal(t, workers.Server{NATS: s.address(), NATSCA: cert, NATSCert: cert}, "go together")
	right := workers.Server{NATS: s.address(), NATSCA: cert, NATSCert: cert, NATSKey: key}
	wantAJobDone(t, right)
}

func TestEachWrongServerHasItsRemedy(t *testing.T) {
	s := newServer(t, server.Options{})
	wantRefusal(t, workers.Server{NATS: s.address()}, "nats-server -js")
	wantRefusal(t, workers.Server{NATS: "tls://" + s.address()}, "TLS certificate")
}
