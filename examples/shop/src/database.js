import { DatabaseSync } from 'node:sqlite';

export const db = new DatabaseSync(process.env.SHOP_DATABASE ?? 'shop.db');
