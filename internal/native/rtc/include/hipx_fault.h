// What the runtime keeps of a kernel's failure. Package hip has the same structures in Go.
#pragma once
#include <signal.h>
#include <stdint.h>
#include <ucontext.h>
#include <unwind.h>

struct Fault {
  uint64_t signal, address;
  // Not 0 if the processor gave no address. x86-64 gives none for one that no memory can have.
  uint64_t address_unknown;
  uint64_t registers[16];  // of x86-64, by their numbers in an instruction
  unsigned char instruction[16];
  uint64_t depth, frames[16];  // an address in the instruction, then one in each call that led to it

  // Runs in the signal's handler. A broken stack makes it fault in turn, and what it has by then stays.
  void capture(const siginfo_t* info, void* context) {
    signal = info->si_signo;
    address = uint64_t(info->si_addr);
    address_unknown = info->si_code == SI_KERNEL;
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
    _Unwind_Backtrace(add_frame, this);
#ifdef __x86_64__
    const greg_t* saved = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                         REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (int i = 0; i < 16; i++) registers[i] = saved[order[i]];
    for (int i = 0; i < 16; i++) instruction[i] = reinterpret_cast<const unsigned char*>(saved[REG_RIP])[i];
#endif
  }

  static _Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* self) {
    Fault& f = *static_cast<Fault*>(self);
    int interrupted;
    uint64_t at = _Unwind_GetIPInfo(frame, &interrupted);
    if (interrupted || f.depth) f.frames[f.depth++] = at - !interrupted;  // the handler's own frames come first
    return f.depth < 16 ? _URC_NO_REASON : _URC_END_OF_STACK;
  }
};

struct Failure {
  Fault fault;
  char message[1024];
};
