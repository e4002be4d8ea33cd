if (process.platform !== 'linux') {
  console.error(
    'Watch and Learn runs its browsers under Xvfb, on Linux only.\n' +
      'Run this again in Debian: under WSL 2 on Windows, or in a virtual machine or a container. See docs/install.md.',
  );
  process.exit(1);
}
