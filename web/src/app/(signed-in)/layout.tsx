export { SignedInShell as default } from '../../shell/signed-in-shell.tsx';
