package envvar_test

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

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

func ExampleParse() {
	type Settings struct {
		Host    string   `env:"HOST"`
		Workers uint16   `env:"WORKERS" envDefault:"4" deprecated:"THREADS"`
		Store   *url.URL `env:"STORE"`
	}
	s := Settings{Host: "localhost"}
	source := envvar.Pairs("app.env", []string{"MYAPP_THREADS=8", "MYAPP_STORE=s3://me:pw@host", "MYAPP_HSOT=a"})
	report, err := envvar.Parse(&s, envvar.Options{Prefix: "MYAPP_"}, source)
	if err != nil {
		panic(err)
	}
	for _, setting := range report.Settings {
		fmt.Println(setting.Name, setting.Value, setting.From.Origin)
	}
	fmt.Println(strings.Join(report.Warnings, "\n"))
	// Output:
	// MYAPP_HOST localhost given
	// MYAPP_WORKERS 8 app.env
	// MYAPP_STORE s3://me:xxxxx@host app.env
	// app.env: nothing reads MYAPP_HSOT; did you mean MYAPP_HOST?
	// app.env: MYAPP_THREADS is deprecated; use MYAPP_WORKERS
}

func ExampleRegistry_Unknown() {
	type Settings struct {
		Workers uint16 `env:"WORKERS" envDefault:"4"`
	}
	registry, err := envvar.NewRegistry[Settings]("MYAPP_")
	if err != nil {
		panic(err)
	}
	for _, name := range registry.Unknown(envvar.Pairs("app.env", []string{"MYAPP_WORKRES=8", "HOME=/home/me"})) {
		fmt.Println(name)
	}
	// Output: app.env: nothing reads MYAPP_WORKRES; did you mean MYAPP_WORKERS?
}

func ExampleListing() {
	type Settings struct {
		Workers uint16 `env:"WORKERS" envDefault:"4"`
		Token   string `env:"TOKEN" secret:"true"`
	}
	registry, err := envvar.NewRegistry[Settings]("MYAPP_")
	if err != nil {
		panic(err)
	}
	_, settings, err := registry.Inspect(envvar.Pairs("app.env", []string{"MYAPP_TOKEN=s3cret"}))
	if err != nil {
		panic(err)
	}
	fmt.Print(envvar.Listing(settings))
	// Output:
	// SETTING                                    VALUE                  FROM
	//
	// core
	//   MYAPP_WORKERS                            4                      default
	// * MYAPP_TOKEN                              [secret]               app.env
}

func ExampleNearest() {
	fmt.Println(envvar.Nearest("stauts", []string{"start", "status", "stop"}))
	// Output: status true
}
