export const menuPanel = 'z-50 w-56 rounded-xl border bg-surface p-1.5 shadow-lg outline-none';
export const menuItem =
  'flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-sunken';
