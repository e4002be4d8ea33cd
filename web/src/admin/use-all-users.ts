import { limits, type List, type User } from '@watch-and-learn/contracts';
import useSWR from 'swr';
import { get, path } from '../api/client.ts';

async function usersAfter(cursor: string): Promise<User[]> {
  const { items, next } = await get<List<User>>(`/users?limit=${limits.listItems}${cursor && path`&cursor=${cursor}`}`);
  return next ? [...items, ...(await usersAfter(next))] : items;
}

export function useAllUsers(): User[] {
  return useSWR('all-users', () => usersAfter('')).data ?? [];
}
