// Command service is a small HTTP server that takes its settings from GREETER_*
// variables and from flags, through package envvar.
//
//	go run ./examples/service -help        # the flags and the variables
//	go run ./examples/service -reference   # the variables in Markdown
//	go run ./examples/service -schema      # the variables as a JSON Schema
//	GREETER_TOKEN=s3cret go run ./examples/service -show -http-port 9000
//
// The token may also be in a file, as GREETER_TOKEN_FILE=/run/secrets/token.
package main

import (
	"crypto/subtle"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/rocshmem-go/rocshmem/envvar"
)

type settings struct {
	Token     string            `env:"TOKEN,notEmpty,unset" secret:"true" desc:"What a client must send as its bearer token."`
	Greetings map[string]string `env:"GREETINGS" envDefault:"en:Hello,no:Hei" desc:"The greeting for each language."`

	HTTP struct {
		Address netip.Addr    `env:"ADDRESS" envDefault:"127.0.0.1" desc:"Where to listen."`
		Port    uint16        `env:"PORT" envDefault:"8080" min:"1" desc:"The TCP port."`
		Timeout time.Duration `env:"TIMEOUT" envDefault:"5s" min:"1ms" desc:"Longest wait for a request."`
	} `envPrefix:"HTTP_"`

	Log struct {
		Level  slog.Level `env:"LEVEL" envDefault:"INFO" desc:"The lowest level that is logged."`
		Format string     `env:"FORMAT" envDefault:"text" oneOf:"text json" desc:"How records are written."`
	} `envPrefix:"LOG_"`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	registry, err := envvar.NewRegistry[settings]("GREETER_")
	if err != nil {
		return err
	}
	set := flag.NewFlagSet("service", flag.ExitOnError)
	show := set.Bool("show", false, "print the effective settings, and exit")
	reference := set.Bool("reference", false, "print the variables in Markdown, and exit")
	schema := set.Bool("schema", false, "print the variables as a JSON Schema, and exit")
	flags, err := registry.Flags(set)
	if err != nil {
		return err
	}
	set.Usage = func() {
		set.PrintDefaults()
		fmt.Fprint(set.Output(), "\n", registry.Help())
	}
	_ = set.Parse(os.Args[1:]) // it exits on an error
	if *reference {
		fmt.Print(registry.Markdown())
		return nil
	}
	if *schema {
		_, err := os.Stdout.Write(registry.Schema())
		return err
	}

	var s settings
	report, err := registry.Parse(&s, envvar.Process(), flags)
	if *show {
		fmt.Print(report)
	}
	if err != nil || *show {
		return err
	}

	server := http.Server{
		Addr:        netip.AddrPortFrom(s.HTTP.Address, s.HTTP.Port).String(),
		ReadTimeout: s.HTTP.Timeout,
		Handler:     http.HandlerFunc(s.greet),
	}
	s.logger().Info("starting", "config", report)
	return server.ListenAndServe()
}

func (s settings) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: s.Log.Level}
	if s.Log.Format == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

// greet answers /en with the English greeting, and so on.
func (s settings) greet(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.Token)) == 0 {
		http.Error(w, "wrong token", http.StatusUnauthorized)
		return
	}
	greeting, ok := s.Greetings[strings.TrimPrefix(r.URL.Path, "/")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	fmt.Fprintln(w, greeting)
}
