package recall

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Domain is a directory with ontology.yaml, documents in *.jsonl.gz, and gold facts.
type Domain struct {
	Name, Directory string
	SourcePaths     []string
}

// ListDomains returns the named subdirectories of root, or all of them if names is empty.
func ListDomains(root string, names []string) ([]Domain, error) {
	if len(names) == 0 {
		entries, err := os.ReadDir(root)
		if err != nil {
			return nil, fmt.Errorf("list the domains: %w", err)
		}
		for _, entry := range entries {
			// Stat, unlike entry.IsDir, follows a symbolic link.
			if info, err := os.Stat(filepath.Join(root, entry.Name())); err == nil && info.IsDir() {
				names = append(names, entry.Name())
			}
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("%s contains no domain", root)
		}
	}
	var domains []Domain
	for _, name := range names {
		domain, err := loadDomain(filepath.Join(root, name))
		if err != nil {
			return nil, fmt.Errorf("domain %s: %w", name, err)
		}
		domains = append(domains, domain)
	}
	return domains, nil
}

func loadDomain(directory string) (Domain, error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return Domain{}, err
	}
	domain := Domain{Name: filepath.Base(directory), Directory: directory}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".jsonl.gz") {
			domain.SourcePaths = append(domain.SourcePaths, filepath.Join(directory, entry.Name()))
		}
	}
	if len(domain.SourcePaths) == 0 {
		return Domain{}, fmt.Errorf("%s contains no *.jsonl.gz file", directory)
	}
	return domain, nil
}
