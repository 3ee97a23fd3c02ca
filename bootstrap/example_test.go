//go:build linux

package bootstrap_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
)

func ExampleJoin() {
	cfg := config.Default()
	cfg.Bootstrap.SocketIfname = "=lo"
	id, err := bootstrap.NewID(cfg) // other processes would get id.MarshalText()
	if err != nil {
		log.Fatal(err)
	}
	var pes sync.WaitGroup
	for rank := range 3 {
		pes.Go(func() {
			ctx := context.Background()
			g, err := bootstrap.Join(ctx, cfg, id, rank, 3)
			if err != nil {
				log.Print(err)
				return
			}
			defer g.Close()
			all, err := g.Allgather(ctx, "greeting", fmt.Appendf(nil, "PE%d", rank))
			if rank == 0 {
				fmt.Printf("%s %v\n", all, err)
			}
		})
	}
	pes.Wait()
	// Output: [PE0 PE1 PE2] <nil>
}
