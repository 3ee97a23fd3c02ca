// Package check finds what is wrong with the ROCSHMEM_* settings of a job, as the
// command "rocshmem-env check" does: values that AMD's C++ library would misread,
// typos, names that the job's release does not read, and settings that never reach
// the job. With [Options.Registries] it checks the variables of your own program too.
//
// [Environ] checks NAME=value pairs, and [Paths] the files and folders of an
// [io/fs.FS]. Nothing in a file is ever run, and no file outside that FS is touched;
// [os.Root.FS] gives one that no link leads out of. [Process] checks this process, by the
// library that is installed on its host. All functions are safe for concurrent use.
//
// The checks catch mistakes, and are no barrier against a job's author, whose comments
// and .rocshmem-env.yaml can allow any finding.
//
// Unlike [github.com/rocshmem-go/rocshmem/config.Load], which reads 8GB as it was
// meant, this package tells you that the C++ library takes 8 bytes.
package check
