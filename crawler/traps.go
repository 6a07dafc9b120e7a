package crawler

// Some addresses are known by their look to lead to no new document.

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	dateInURL = regexp.MustCompile(`(?i)(?:[/=](\d{4})[/-](?:0?[1-9]|1[0-2])(?:$|[/&-])|year=(\d{4}))`)
	numbers   = regexp.MustCompile(`[0-9]+`)
)

// shapeOf returns what the addresses of one generated series have in common, or
// "" for an address with no number or query.
func shapeOf(address string) string {
	origin, target := originOf(address)
	target, query, _ := strings.Cut(target, "?")
	shape := numbers.ReplaceAllString(target, "0")
	if query == "" && !strings.Contains(shape, "0") {
		return ""
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(parameter, "=")
		shape += "&" + name
	}
	return origin + shape
}

// endless says why an address that a page links to belongs to a series with no end, or returns "".
func endless(address string, now time.Time) string {
	_, target := originOf(address)
	folders, uses := strings.Split(folderOf(target), "/"), map[string]int{}
	for _, folder := range folders {
		if uses[folder]++; uses[folder] >= 3 && len(folder) > 2 || len(folders) > 20 {
			return "its path repeats itself"
		}
	}
	if match := dateInURL.FindStringSubmatch(target); match != nil {
		if year, _ := strconv.Atoi(match[1] + match[2]); year > now.Year()+2 && year < now.Year()+100 {
			return "it is a calendar's page for the far future"
		}
	}
	return ""
}

// isMedia reports whether a path names a file that holds no document.
func isMedia(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension != "" && strings.Contains(mediaExtensions, extension+" ")
}

const mediaExtensions = ".jpg .jpeg .png .gif .webp .svg .ico .bmp .tif .tiff .avif .mp3 .wav .ogg .flac .m4a .mp4 .avi .mov .mkv .webm .wmv " +
	".flv .swf .css .woff .woff2 .ttf .zip .rar .7z .tar .tgz .bz2 .xz .exe .msi .dmg .iso .apk .deb .rpm .jar .bin .xls .xlsx .ppt .pptx .doc "
