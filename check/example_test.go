package check_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/rocshmem-go/rocshmem/check"
)

func ExampleEnviron() {
	result, err := check.Environ(context.Background(), []string{"ROCSHMEM_HEAP_SIZE=8GB"}, check.Options{ROCm: "7.2"})
	if err != nil {
		log.Fatal(err)
	}
	f := result.Findings[0]
	fmt.Println(result.Failed, f.Code, f.Fix)
	// Output: true misread ROCSHMEM_HEAP_SIZE=8589934592
}

func ExampleResult_Changes() {
	files := fstest.MapFS{"job.sh": {Data: []byte("export ROCSHMEM_HEAP_SIZE=${HEAP:-8G}\n")}}
	result, err := check.Paths(context.Background(), files, []string{"."}, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Changes() {
		fmt.Printf("%s: %s", c.File, c.New)
	}
	// Output: job.sh: export ROCSHMEM_HEAP_SIZE=${HEAP:-8589934592}
}
