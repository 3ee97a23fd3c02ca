package config

import (
	"bytes"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// DebugLevel is how much is logged: a level and any modifiers, as in
// "INFO:noversion". It is a [slog.Leveler].
type DebugLevel string

// The levels of rocSHMEM that slog has no name for. ERROR, WARN and INFO are
// slog's own.
const (
	LevelEnv     = slog.LevelInfo + 2 // the settings
	LevelVersion = slog.LevelInfo + 1
	LevelAPI     = slog.LevelDebug // each call
	LevelTrace   = slog.LevelDebug - 4

	levelNone = slog.Level(math.MaxInt32)
)

type (
	levelName string
	modifier  string
)

var (
	levelNames = []string{"NONE", "ERROR", "WARN", "ENV", "VERSION", "INFO", "API", "TRACE"}
	levels     = []slog.Level{levelNone, slog.LevelError, slog.LevelWarn, LevelEnv, LevelVersion, slog.LevelInfo, LevelAPI, LevelTrace}
	modifiers  = []string{
		"noerror", "nowarn", "noenv", "noversion", "noinfo", "noapi", "notrace",
		"env", "modified", "all", "full", "color", "nocolor", "stats",
	}
)

func (levelName) Choices() []string { return levelNames }
func (modifier) Choices() []string  { return modifiers }

// Level returns the lowest level that is logged, modifiers aside. NONE is above
// every level.
func (d DebugLevel) Level() slog.Level {
	name, _, _ := strings.Cut(string(d), ":")
	if i := slices.Index(levelNames, name); i >= 0 {
		return levels[i]
	}
	return slog.LevelError
}

// Modifiers returns the words after the level, in order.
func (d DebugLevel) Modifiers() []string { return strings.Split(string(d), ":")[1:] }

// Enabled reports whether records of a level are logged, once modifiers such as
// :noversion and :env are applied.
func (d DebugLevel) Enabled(level slog.Level) bool {
	enabled := level >= d.Level()
	i := slices.Index(levels, level)
	if i < 0 {
		return enabled
	}
	name := strings.ToLower(levelNames[i])
	for _, m := range d.Modifiers() {
		if m == name || m == "no"+name {
			enabled = m == name
		}
	}
	return enabled
}

// UnmarshalText reads a level and its modifiers in any case.
func (d *DebugLevel) UnmarshalText(text []byte) error {
	first, rest, _ := bytes.Cut(text, []byte(":"))
	var level levelName
	if err := envvar.UnmarshalEnum(&level, first); err != nil {
		return err
	}
	canonical := []byte(level)
	for word := range bytes.SplitSeq(rest, []byte(":")) {
		if len(bytes.TrimSpace(word)) == 0 {
			continue
		}
		var m modifier
		if err := envvar.UnmarshalEnum(&m, word); err != nil {
			return fmt.Errorf("modifier %q %w", word, err)
		}
		canonical = append(append(canonical, ':'), m...)
	}
	*d = DebugLevel(canonical)
	return nil
}

// MarshalText returns the value as it is.
func (d DebugLevel) MarshalText() ([]byte, error) { return []byte(d), nil }
