//go:build linux

package shmem

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
)

// filter lets ROCSHMEM_DEBUG_LEVEL decide in place of the handler's own level.
type filter struct {
	slog.Handler
	level config.DebugLevel
}

func (f filter) Enabled(_ context.Context, level slog.Level) bool { return f.level.Enabled(level) }

func newLogger(level config.DebugLevel, rank int) *slog.Logger {
	return slog.New(filter{slog.Default().Handler().WithAttrs([]slog.Attr{slog.Int("pe", rank)}), level})
}

func (pe *PE) logAt(level slog.Level, message string, args ...any) {
	pe.log.Log(context.Background(), level, message, args...)
}

// logSettings speaks for the whole job on PE 0. Others add what is their own.
func (pe *PE) logSettings() {
	if pe.rank == 0 {
		pe.logAt(config.LevelVersion, "rocshmem-go", "version", version())
	}
	detail := "modified"
	for _, m := range pe.cfg.DebugLevel.Modifiers() {
		if slices.Contains([]string{"env", "modified", "all", "full"}, m) {
			detail = m
		}
	}
	for _, s := range config.Registry().Settings(pe.cfg) {
		if pe.rank > 0 && (!s.Set || s.Tag.Get("pes") == "same") {
			continue
		}
		if s.Set && s.Tag.Get("readBy") == "cxx" {
			pe.log.Warn("only the C++ library acts on this setting", "name", s.Name)
		}
		if detail == "full" {
			pe.logAt(config.LevelEnv, "setting", "name", s.Name, "value", s.Value, "default", s.Default, "meaning", s.Description)
		} else if s.Set || detail == "all" {
			pe.logAt(config.LevelEnv, "setting", "name", s.Name, "value", s.Value)
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/rocshmem-go/rocshmem" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
