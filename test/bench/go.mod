module github.com/rocshmem-go/rocshmem/test/bench

go 1.26.0

require (
	github.com/caarlos0/env/v11 v11.4.2
	github.com/kelseyhightower/envconfig v1.4.0
	github.com/rocshmem-go/rocshmem v0.0.0
	github.com/sethvargo/go-envconfig v1.4.3
)

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	golang.org/x/arch v0.34.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/rocshmem-go/rocshmem => ../..
