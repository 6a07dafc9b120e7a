package crawler

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"nell/kb"
)

// MaxURLBytes is about the longest address that browsers and servers agree on.
const MaxURLBytes = 2000

var (
	errNotHTTP = errors.New("it is not an http or https address")

	hrefCleaner = strings.NewReplacer("\t", "", "\n", "", "\r", "", " ", "%20", `\`, "/")
	pathSession = regexp.MustCompile(`(?i);(jsessionid|phpsessid|sessionid|sid)=[^/]*|/\(S\([a-z0-9]{24}\)\)`)
)

// resolve returns the one spelling of an address, without its fragment, password,
// session id and tracking parameters. base is nil for an absolute one.
func resolve(base *url.URL, href string) (*url.URL, error) {
	href, _, _ = strings.Cut(href, "#")
	u, err := url.Parse(escapeStrayPercents(hrefCleaner.Replace(strings.TrimSpace(href))))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if base == nil {
		base = u
	}
	if u = base.ResolveReference(u); u.Scheme != "http" && u.Scheme != "https" || strings.Contains(u.Host, "%") {
		return nil, errNotHTTP
	}
	u.User, u.ForceQuery, u.Host = nil, false, strings.TrimSuffix(strings.ToLower(u.Host), ":")
	if port := u.Port(); port == "80" && u.Scheme == "http" || port == "443" && u.Scheme == "https" {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	// url.Parse checks the colons of a host only if the reference has a scheme.
	name := u.Hostname()
	if name == "" || strings.Contains(name, ":") && u.Host[0] != '[' {
		return nil, errNotHTTP
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		ascii, err := idna.ToASCII(name)
		if err != nil {
			return nil, err
		}
		u.Host = strings.Replace(u.Host, name, ascii, 1)
	}
	if strings.ContainsAny(u.Path, ";(") {
		u.Path = pathSession.ReplaceAllString(u.Path, "")
	}
	if u.Path == "" {
		u.Path = "/"
	}
	// Only an escaped slash means something else than its plain form.
	if !strings.Contains(strings.ToUpper(u.RawPath), "%2F") {
		if u.RawPath = ""; strings.ContainsAny(u.Path, "()'!*") {
			u.RawPath = keptInPaths.Replace(u.EscapedPath())
		}
	}
	if u.RawQuery != "" {
		parameters := slices.DeleteFunc(strings.Split(strings.ToValidUTF8(u.RawQuery, ""), "&"), func(p string) bool { return p == "" || isIdle(p) })
		u.RawQuery = strings.Join(parameters, "&")
	}
	return u, nil
}

// isIdle recognises a session id or a tracker. Short names such as "sid" are
// often a story's id, so their value must look random too.
func isIdle(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "fbclid", "gclid", "msclkid", "mc_cid", "mc_eid", "_ga", "phpsessid", "jsessionid", "sessid", "oscsid", "zenid", "cfid", "cftoken":
		return true
	case "s", "sid", "sess", "session", "sessionid", "session_id":
		return len(value) >= 16 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "+%")
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "aspsessionid")
}

// keptInPaths are characters that browsers send as they are, and net/url escapes.
var keptInPaths = strings.NewReplacer("%28", "(", "%29", ")", "%27", "'", "%21", "!", "%2A", "*")

// escapeStrayPercents makes "100%.html" parse, as it does in a browser.
func escapeStrayPercents(href string) string {
	if _, err := url.PathUnescape(href); err == nil {
		return href
	}
	parts := strings.Split(href, "%")
	for i, part := range parts[1:] {
		if _, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err != nil || len(part) < 2 {
			parts[i+1] = "25" + part
		}
	}
	return strings.Join(parts, "%")
}

// hostOf returns the host and port of an address that resolve has spelt.
func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// originOf returns what a robots.txt governs, and the rest of the address.
func originOf(address string) (origin, target string) {
	end := strings.Index(address, "://") + len("://") + len(hostOf(address))
	return address[:end], address[end:]
}

// siteOf takes a host with and without "www." for one site.
func siteOf(host string) string { return strings.TrimPrefix(host, "www.") }

// folderOf returns an address up to the last slash of its path.
func folderOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address[:strings.LastIndexByte(address, '/')+1]
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

// Locate checks the address of a site, sitemap, feed, list or search service,
// and returns its one spelling and its kind.
func Locate(address string) (string, kb.SourceKind, error) {
	scheme, _, _ := strings.Cut(address, "://")
	service, _, isService := strings.Cut(scheme, "+")
	if isService {
		address = address[len(service)+1:]
	}
	if typed, err := url.Parse(address); err == nil && typed.User != nil {
		return "", "", fmt.Errorf("%s holds a login, which would show in evidence and exports: save the pages, and add their folder", typed.Redacted())
	}
	u, err := resolve(nil, address)
	if err == nil && len(u.String()) > MaxURLBytes {
		err = fmt.Errorf("it is over %d bytes long", MaxURLBytes)
	}
	if err != nil {
		return "", "", fmt.Errorf("%.200s cannot be fetched: %w", address, err)
	}
	if !isService {
		return u.String(), kb.SourceWeb, nil
	}
	service = strings.ToLower(service)
	api, known := backends[service]
	if !known {
		return "", "", fmt.Errorf("%q is no search service that nell knows: begin with searxng+https:// or mediawiki+https://", service)
	}
	u.Path, u.RawPath = api.endpoint(u.Path), ""
	return service + "+" + u.String(), kb.SourceSearch, nil
}

// isURL reports whether an address is one to fetch.
func isURL(source string) bool {
	scheme, _, ok := strings.Cut(source, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}
