package config

import (
	"os"
	"sync"

	"github.com/caarlos0/env/v11"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Registry returns the registry of [Config], which lists the variables and can
// say where each value came from.
func Registry() *envvar.Registry[Config] { return registry() }

var registry = sync.OnceValue(func() *envvar.Registry[Config] { return newRegistry(0) })

// forCaller returns the registry for an exported function to use: its errors name
// the line that called that function.
var forCaller = sync.OnceValue(func() *envvar.Registry[Config] { return newRegistry(1) })

func newRegistry(callerSkip int) *envvar.Registry[Config] {
	// Config.Validate checks only what a load has checked already.
	r, err := envvar.NewRegistryWithOptions[Config](envvar.Options{CallerSkip: callerSkip, SkipValidate: true})
	if err != nil {
		panic(err) // a bug in the tags of Config
	}
	return r
}

// Default returns the settings of an empty environment.
func Default() Config { return registry().Default() }

// Load reads the process environment, or else the given sources, of which a
// later one wins.
//
// A refused variable keeps its default. The error joins an [*envvar.Error] for
// each, with the file and line of this call.
func Load(sources ...envvar.Source) (Config, error) { return forCaller().Load(sources...) }

// Validate checks a Config that was built or changed in code. Its errors are
// like those of [Load].
func (c Config) Validate() error { return forCaller().Validate(c) }

// EnvOptions is for a program that nests Config, with no prefix, in its own
// caarlos0/env struct. Plain env.Parse reads canonical values and all of this
// package's types. With these options it also reads what only [Load] knows:
// "on", "0x40", "1_000", and other names such as ROCSHMEM_SQ_SIZE. The error is
// that of Load.
func EnvOptions() (env.Options, error) {
	cfg, err := forCaller().Load()
	return env.Options{Environment: env.ToMap(cfg.environ(os.Environ(), release.None))}, err
}
