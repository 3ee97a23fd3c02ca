// Command empty is the peer for start-up time.
package main

func main() {}
