// Fibers: stacks that take turns on one OS thread.
#pragma once
#include <stddef.h>

#ifdef __x86_64__
// swapcontext makes a system call each time; this does not.
struct Context {
  void* stack_pointer;
};

extern "C" __attribute__((visibility("hidden"))) void hipx_swap(Context* from, Context* to);
asm(R"(
  .pushsection .text
  .type hipx_swap, @function
hipx_swap:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov (%rsi), %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");

inline void prepare(Context* context, char* stack, size_t size, void (*start)()) {
  void** top = (void**)(stack + size);
  top[-1] = nullptr;  // start's return address
  top[-2] = (void*)start;
  context->stack_pointer = top - 8;  // below the six registers that hipx_swap pops
}
#else
#include <ucontext.h>
using Context = ucontext_t;

inline void hipx_swap(Context* from, Context* to) { swapcontext(from, to); }

inline void prepare(Context* context, char* stack, size_t size, void (*start)()) {
  getcontext(context);
  context->uc_stack.ss_sp = stack;
  context->uc_stack.ss_size = size;
  context->uc_link = nullptr;
  makecontext(context, start, 0);
}
#endif
