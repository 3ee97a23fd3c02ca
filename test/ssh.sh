#!/bin/bash
# ssh.sh COMMAND... runs COMMAND where Open MPI, Hydra and pdsh can start processes on
# the hosts h1 and h2, and exits with its status. Needs root and iproute2.
# A stand-in for ssh forgets the environment, as ssh does, and runs its command on this
# machine under the other host's name. All runs in new network, PID, mount and UTS
# namespaces: only loopback exists, and every process ends with this script.
set -eu
[ $# -gt 0 ] || { echo "usage: $0 COMMAND..." >&2; exit 2; }
if [ $$ != 1 ] || [ -z "${SSH_SANDBOX:-}" ]; then
	d=$(mktemp -d /tmp/ssh.XXXXXX)
	trap 'rm -rf "$d"' EXIT
	SSH_SANDBOX=$d setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --kill-child bash "$0" "$@"
	exit
fi

export HOME=$SSH_SANDBOX
mkdir "$HOME/bin" "$HOME/.openmpi"
ip link set lo up
hostname head
printf '127.0.0.1 localhost head\n127.0.0.11 h1\n127.0.0.12 h2\n' >"$HOME/hosts"
mount --bind "$HOME/hosts" /etc/hosts
cat >"$HOME/bin/ssh" <<END
#!/bin/bash
while [[ \$1 == -* ]]; do
	[[ \$1 != -[lo] ]] || shift
	shift
done
host=\$1
shift
exec env -i PATH=/usr/bin:/bin HOME=$HOME unshare --uts sh -c 'hostname "\$1"; exec sh -c "\$2"' - "\$host" "\$*"
END
chmod +x "$HOME/bin/ssh"
printf '%s\n' "plm_rsh_agent=$HOME/bin/ssh" oob_tcp_if_include=lo btl_tcp_if_include=lo if_base_do_not_resolve=1 \
	rmaps_base_oversubscribe=1 'rtc=^hwloc' >"$HOME/.openmpi/mca-params.conf"
export PATH=$HOME/bin:$PATH OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$HOME/bin/ssh
"$@"
