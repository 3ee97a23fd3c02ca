#!/bin/bash
# Usage: test/guest.sh COMMAND [ARGUMENT...]
#
# Runs a command in an emulated machine with two Soft-RoCE devices, rxe0 and rxe1,
# on the two ends (roce0, roce1) of a virtual cable. The machine has no network
# card. It sees this host's files read-only, and may write under $TMPDIR.
# The exit status is the command's, or 125 if the machine never ran it to the end.
#
# Needs Debian on x86-64, with qemu-system-x86, ibverbs-providers, iproute2, kmod
# and cpio. The first run fetches Debian's kernel and busybox into the cache.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

for program in qemu-system-x86_64 ip rdma modprobe cpio; do
	command -v $program >/dev/null || { echo "guest.sh: $program is not installed" >&2; exit 125; }
done

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rocshmem-guest
mkdir -p "$cache"
work=$(mktemp -d "$cache/work.XXXXXX")
trap 'rm -rf "$work"' EXIT
# An edit of the first program makes a new image.
first_program() {
	cat <<'END'
#!/busybox sh
b=/busybox
for module in /modules/*; do $b insmod "$module" 2>/dev/null; done
share="$b mount -t 9p -o trans=virtio,version=9p2000.L,msize=524288"
$share,ro,cache=loose files /new
for system in proc:proc sysfs:sys devtmpfs:dev tmpfs:run; do
	$b mount -t "${system%:*}" none "/new/${system#*:}"
done
$b mkdir /new/run/exchange /new/run/tmp /new/dev/shm
$b ln -s /proc/self/fd /new/dev/fd
$share exchange /new/run/exchange
$b chroot /new /bin/bash -e /run/exchange/script
echo $? >/new/run/exchange/status
$b poweroff -f
END
}
image=$cache/$(first_program | sha256sum | cut -c-12)

build_image() (
	cd "$work"
	kernel=$(apt-cache depends linux-image-amd64 | grep -om1 'linux-image-[0-9].*')
	apt-get -qq download "$kernel" busybox-static
	for package in ./*.deb; do dpkg-deb --extract "$package" tree; done
	[ -e tree/lib ] || ln -s usr/lib tree/lib
	release=${kernel#linux-image-}
	depmod --basedir tree "$release"
	mkdir -p image initial/modules initial/new
	# The numbers keep each module after those that it needs.
	number=100
	for name in virtio_pci 9pnet_virtio 9p veth crc32_generic ib_uverbs rdma_rxe; do
		for file in $(modprobe --dirname tree --set-version "$release" --show-depends $name | sed -n 's/^insmod //p'); do
			compgen -G "initial/modules/???-${file##*/}" >/dev/null || cp "$file" "initial/modules/$((number++))-${file##*/}"
		done
	done
	cp "$(find tree -type f -path '*/bin/busybox')" initial/
	first_program >initial/init
	chmod +x initial/init
	(cd initial && find . | cpio --create --format=newc --quiet) >image/initrd
	mv "tree/boot/vmlinuz-$release" image/kernel
	mv -T image "$image" || [ -d "$image" ]
)
[ -d "$image" ] || build_image

mkdir "$work/exchange"
cat >"$work/exchange/script" <<END
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/run/tmp TMPDIR=/run/tmp
ulimit -l unlimited
echo guest >/proc/sys/kernel/hostname
# Each end of the cable receives packets from an address of its own machine.
echo 1 >/proc/sys/net/ipv4/conf/all/accept_local
ip link set lo up
ip link add roce0 mtu 4200 type veth peer name roce1 mtu 4200
for end in 0 1; do
	ip address add 192.0.2.\$((end + 1))/24 dev roce\$end
	ip link set roce\$end up
done
for end in 0 1; do rdma link add rxe\$end type rxe netdev roce\$end; done
cd ${PWD@Q}
${*@Q}
END

timeout --foreground "${GUEST_SECONDS:-1200}" qemu-system-x86_64 -nodefaults -nic none -display none -serial stdio -no-reboot \
	-accel tcg,thread=multi -cpu max -smp 2 -m 2G \
	-kernel "$image/kernel" -initrd "$image/initrd" -append 'console=ttyS0 loglevel=1 panic=-1 mitigations=off' \
	-virtfs local,mount_tag=files,path=/,readonly=on,security_model=none,multidevs=remap \
	-virtfs "local,mount_tag=exchange,path=$work/exchange,security_model=none" </dev/null | sed -u 's/\r$//' || true
[ -s "$work/exchange/status" ] || { echo "guest.sh: the machine stopped before the command ended" >&2; exit 125; }
exit "$(<"$work/exchange/status")"
