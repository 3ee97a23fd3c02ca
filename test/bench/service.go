package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/caarlos0/env/v11"
	seth "github.com/sethvargo/go-envconfig"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// service has the kinds of field that Config lacks. The tag env serves every peer, but
// sethvargo/go-envconfig wants defaults in it, so all of these are set.
type service struct {
	Address  string         `env:"APP_ADDRESS"`
	Port     uint16         `env:"APP_PORT"`
	Debug    bool           `env:"APP_DEBUG"`
	Sample   float64        `env:"APP_SAMPLE"`
	Timeout  time.Duration  `env:"APP_TIMEOUT"`
	Database *url.URL       `env:"APP_DATABASE"`
	Token    string         `env:"APP_TOKEN" secret:"true"`
	Origins  []string       `env:"APP_ORIGINS"`
	Quotas   map[string]int `env:"APP_QUOTAS"`
}

var serviceSet = []string{
	"APP_ADDRESS=0.0.0.0", "APP_PORT=8080", "APP_DEBUG=true", "APP_SAMPLE=0.25", "APP_TIMEOUT=1m30s", "APP_TOKEN=s3cret",
	"APP_DATABASE=postgres://app:s3cret@db:5432/app", "APP_ORIGINS=a.test,b.test,c.test", "APP_QUOTAS=free:10,paid:1000",
}

func benchService(environ []string, unrelated int) {
	defer setEnvironment(os.Environ())
	setEnvironment(append(environ, serviceSet...))
	trialOf := func(load func(*service) error) trial {
		return repeated(50, func() {
			var s service
			succeed(load(&s))
			if s.Quotas["paid"] != 1000 || s.Database.Host != "db:5432" {
				panic("the service was not loaded")
			}
		})
	}
	registry := must(envvar.NewRegistry[service](""))
	t := medians(101,
		trialOf(func(s *service) (err error) { *s, err = registry.Load(); return err }),
		trialOf(func(s *service) error { return seth.Process(context.Background(), s) }),
		trialOf(func(s *service) error { _, err := envvar.Parse(s, envvar.Options{}); return err }),
		trialOf(func(s *service) error { return env.Parse(s) }))
	ratio(fmt.Sprintf("later load of a service, among %d", unrelated), t[0], "sethvargo/go-envconfig", t[1])
	ratio(fmt.Sprintf("Parse of a service, among %d", unrelated), t[2], "caarlos0/env", t[3])
}
