// One layer of a mixture of experts, with one expert on each PE. Each token goes to
// the CHOICES experts that the router picked, and their answers are mixed by weight.

// The host may define these.
#ifndef TOKENS
#define TOKENS 8
#define HIDDEN 4
#define CHOICES 1
#endif

// A choice is one token's trip to one expert.
constexpr int ALL_CHOICES = TOKENS * CHOICES;

struct Layer {
  const float *tokens;  // TOKENS rows
  const int *experts;   // of each choice
  const float *weights; // of each choice
  float *result;        // TOKENS rows

  int *slots;      // of each choice: its row in outbox
  float *outbox;   // the choices' rows by expert; later the experts' answers
  float *inbox;    // the rows that came to this PE's expert
  size_t *sent, *sent_at, *received, *received_at; // by PE, in floats
};

// Sends each token to its experts. One block runs this.
__global__ void dispatch(Layer l) {
  int pes = rocshmem_n_pes();
  if (threadIdx.x == 0) {
    int row = 0;
    for (int pe = 0; pe < pes; pe++) {
      l.sent_at[pe] = row * HIDDEN;
      for (int choice = 0; choice < ALL_CHOICES; choice++) {
        if (l.experts[choice] == pe) l.slots[choice] = row++;
      }
      l.sent[pe] = row * HIDDEN - l.sent_at[pe];
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < ALL_CHOICES * HIDDEN; i += blockDim.x) {
    int choice = i / HIDDEN, column = i % HIDDEN;
    l.outbox[l.slots[choice] * HIDDEN + column] = l.tokens[choice / CHOICES * HIDDEN + column];
  }

  // Each expert learns how much is coming, and makes room for it.
  rocshmem_ulong_alltoall_wg(ROCSHMEM_TEAM_WORLD, l.received, l.sent, 1);
  if (threadIdx.x == 0) {
    for (int pe = 0; pe < pes; pe++) l.received_at[pe] = pe ? l.received_at[pe - 1] + l.received[pe - 1] : 0;
  }
  rocshmem_float_alltoallv_wg(ROCSHMEM_TEAM_WORLD, l.inbox, l.received, l.received_at, l.outbox, l.sent, l.sent_at);
}

// Stands in for this PE's network. Any number of blocks run this.
__global__ void expert(Layer l) {
  int last = rocshmem_n_pes() - 1, me = rocshmem_my_pe();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < l.received_at[last] + l.received[last]; i += gridDim.x * blockDim.x) {
    l.inbox[i] = l.inbox[i] * (me + 2) + i % HIDDEN;
  }
}

// Brings the answers back the way the tokens went, and mixes them. One block runs this.
__global__ void combine(Layer l) {
  rocshmem_float_alltoallv_wg(ROCSHMEM_TEAM_WORLD, l.outbox, l.sent, l.sent_at, l.inbox, l.received, l.received_at);
  for (int i = threadIdx.x; i < TOKENS * HIDDEN; i += blockDim.x) {
    float total = 0;
    for (int choice = i / HIDDEN * CHOICES; choice < (i / HIDDEN + 1) * CHOICES; choice++) {
      total += l.weights[choice] * l.outbox[l.slots[choice] * HIDDEN + i % HIDDEN];
    }
    l.result[i] = total;
  }
}
