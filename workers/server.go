package workers

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go"
)

// Server says how to reach NATS. Through its tags, each field is a setting.
type Server struct {
	NATS      string `name:"nats" placeholder:"URL" help:"The NATS server through which workers read and crawl. It may hold USER:PASSWORD@ or TOKEN@; commas separate a cluster's servers."`
	NATSCreds string `name:"nats-creds" type:"path" placeholder:"FILE" help:"A credentials file for it."`
	NATSCA    string `name:"nats-ca" type:"path" placeholder:"FILE" help:"The authority of its TLS certificate, if the system does not trust that."`
	NATSCert  string `name:"nats-cert" type:"path" placeholder:"FILE" help:"A client certificate for it."`
	NATSKey   string `name:"nats-key" type:"path" placeholder:"FILE" help:"That certificate's key."`
	NATSPlain bool   `name:"nats-plain" help:"Allow a server on another machine that has no TLS. Documents and passwords then cross the network in the clear."`
}

// hosts returns the servers' addresses without their secrets, and whether all are on this machine.
func (s Server) hosts() (hosts string, local bool, err error) {
	var names []string
	local, anonymous := true, false
	for address := range strings.SplitSeq(s.NATS, ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		// The start of a password with a comma would pass for a host, and Parse's error would quote it.
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") || u.User != nil && anonymous {
			return "", false, errors.New("--nats is not an address such as nats://127.0.0.1:4222; in a password, write % / ? # and , as %25 %2F %3F %23 and %2C")
		}
		anonymous = anonymous || u.User == nil
		ip, _ := netip.ParseAddr(u.Hostname())
		names, local = append(names, u.Host), local && (ip.IsLoopback() || u.Hostname() == "localhost")
	}
	return strings.Join(names, ","), local, nil
}

// security returns the options for credentials and TLS.
func (s Server) security(local bool) (options []nats.Option, err error) {
	if (s.NATSCert == "") != (s.NATSKey == "") {
		return nil, errors.New("--nats-cert and --nats-key go together")
	}
	switch {
	case s.NATSPlain:
	case local:
		options = append(options, nats.IgnoreDiscoveredServers()) // they may be elsewhere, without TLS
	default:
		options = append(options, nats.Secure())
	}
	if s.NATSCreds != "" {
		options = append(options, nats.UserCredentials(s.NATSCreds))
	}
	if s.NATSCA != "" {
		options = append(options, nats.RootCAs(s.NATSCA))
	}
	if s.NATSCert != "" {
		options = append(options, nats.ClientCert(s.NATSCert, s.NATSKey))
	}
	return options, nil
}

// withRemedy adds what to do about a failure to connect.
func withRemedy(err error) error {
	switch text := strings.ToLower(err.Error()); {
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%w: give the server a TLS certificate, or on a network that you trust pass --nats-plain", err)
	case errors.Is(err, nats.ErrNoServers):
		return fmt.Errorf("%w: start one with `nats-server -js`, or check the address", err)
	case strings.Contains(text, nats.AUTHORIZATION_ERR):
		return fmt.Errorf("%w: put USER:PASSWORD@ or TOKEN@ in the address, or pass --nats-creds", err)
	case strings.Contains(text, "unknown authority"):
		return fmt.Errorf("%w: name the authority's certificate with --nats-ca", err)
	case strings.Contains(text, "jetstream not enabled"), errors.Is(err, nats.ErrNoResponders):
		return fmt.Errorf("%w: it needs JetStream, as in `nats-server -js`", err)
	}
	return err
}
