// Command admit refuses a pod or a job script whose rocSHMEM settings are wrong, as a
// launcher or an admission webhook would before it starts one.
//
//	go run ./examples/admit pod.yaml < examples/jobs/pod.yaml
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/rocshmem-go/rocshmem/check"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: admit NAME < FILE")
	}
	submitted, err := io.ReadAll(io.LimitReader(os.Stdin, 32<<20)) // check refuses what is over half of that
	if err == nil {
		err = admit(os.Args[1], submitted)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("admitted")
}

// admit checks a file that is held in memory, so nothing that it names is read from our disk.
func admit(name string, submitted []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	files := fstest.MapFS{name: {Data: submitted}}
	result, err := check.Paths(ctx, files, []string{name}, check.Options{ROCm: "7.2"})
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		fmt.Println(f)
	}
	for _, err := range result.Unreadable {
		fmt.Println(err)
	}
	if result.Failed {
		return fmt.Errorf("%s is refused", name)
	}
	return nil
}
