package config_test

import (
	"fmt"
	"log"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
)

func ExampleLoad() {
	// config.Load() reads the process environment.
	cfg, err := config.Load(envvar.Map("example", map[string]string{"ROCSHMEM_HEAP_SIZE": "8GB"}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cfg.HeapSize, cfg.MaxNumContexts, cfg.Bootstrap.Timeout.Duration())
	// Output: 8 GiB 32 5s
}

func ExampleWarnings() {
	for _, w := range config.Warnings(envvar.Pairs("job.env", []string{"ROCSHMEM_BAKCEND=GDA"})) {
		fmt.Println(w)
	}
	// Output: job.env: ROCSHMEM_BAKCEND is not a rocSHMEM variable, so nothing reads it; did you mean ROCSHMEM_BACKEND? (write ROCSHMEM_BACKEND=gda)
}

func ExampleConfig_Environ() {
	cfg := config.Default()
	cfg.HeapSize = 4 << 30
	cfg.Backend = config.BackendRO

	// For an exec.Cmd, pass os.Environ() and store the result in cmd.Env.
	environ, err := cfg.Environ([]string{"LANG=C", "ROCSHMEM_HEAP_SIZE=1G"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(environ)
	// Output: [LANG=C ROCSHMEM_HEAP_SIZE=4294967296 ROCSHMEM_BACKEND=ro]
}

func ExampleRelease() {
	const rocm config.Release = "7.14"
	cfg, err := rocm.Load(envvar.Entries()) // rocm.Load() reads the process environment
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cfg.SDMA.Enabled, cfg.SDMA.Threshold)

	cfg.SDMA.Enabled = false
	environ, err := rocm.Environ(cfg, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(environ)
	// Output:
	// true 256 bytes
	// [ROCSHMEM_SDMA_ENABLED=0 ROCSHMEM_SDMA_THRESHOLD=256]
}
