package envvar_test

import (
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/envvar"
)

func Example() {
	type Settings struct {
		Workers uint16      `env:"WORKERS" envDefault:"4" min:"1" desc:"Parallel uploads."`
		Cache   envvar.Size `env:"CACHE" envDefault:"64M" desc:"Memory for blocks."`
	}
	registry, err := envvar.NewRegistry[Settings]("MYAPP_")
	if err != nil {
		panic(err)
	}

	// With no source, Load reads the process environment.
	s, err := registry.Load(envvar.Pairs("example", []string{"MYAPP_WORKERS=-2", "MYAPP_CACHE=1.5G"}))
	fmt.Println(s.Workers, s.Cache)

	var e *envvar.Error
	if errors.As(err, &e) {
		fmt.Println(e.Name, e.Raw, e.Err)
	}
	// Output:
	// 4 1.5 GiB
	// MYAPP_WORKERS -2 must not be negative
}

func ExampleNearest() {
	fmt.Println(envvar.Nearest("stauts", []string{"start", "status", "stop"}))
	// Output: status true
}
