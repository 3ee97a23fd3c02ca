// Finds data races and bad accesses in kernels that run on the CPU.
//
// Two accesses race if they touch the same byte, one of them writes, and neither happens before
// the other. Shadow memory (shadow.h) keeps the last few accesses to each word: who made each, and
// when. Each thread has vector clocks (clock.h), which it passes on when it releases (a flag, a
// barrier, the end of a kernel), and joins with others' when it acquires.
//
// One vector clock is not enough here, because to know that an access was issued is not to know
// that it has taken effect. A store needs a fence. A put needs a quiet, or a fence and then a flag.
// So a thread has a clock for each such fact, which is called a lane. A fence or a quiet copies
// from the lane "issued" into its own lane, every lane travels with every release, and an access
// happens before the present if the right lane covers it (order.h). Nothing keeps a list of
// pending operations, and nothing depends on when the data really moves.
//
// Each file has one job, and uses only those before it.
#include "base.h"      // the lock, and memory that is mapped on demand
#include "clock.h"     // vector clocks
#include "site.h"      // the kinds of access, and the places in the code that make them
#include "shadow.h"    // shadow memory, and the buffers that it belongs to
#include "job.h"       // the state of a job, its blocks and its threads
#include "order.h"     // happens-before
#include "finding.h"   // what is wrong, and what is missing
#include "access.h"    // the check of one access
#include "flag.h"      // atomics and waits: synchronization through a word
#include "transfer.h"  // puts, gets, signals and meetings
#include "launch.h"    // streams, launches, and the barriers of a block
#include "hooks.h"     // what the compiler calls
#include "device.h"    // what hipx_sanitize.h declares
#include "host.h"      // what Go calls
