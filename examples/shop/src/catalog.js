import { db } from './database.js';

const ORDERS = { name: 'name', cheapest: 'price_cents', newest: 'id DESC' };

export function searchProducts(req) {
  const query = new URL(req.url, 'http://localhost').searchParams;
  const term = query.get('q') ?? '';
  const order = Object.hasOwn(ORDERS, query.get('sort')) ? ORDERS[query.get('sort')] : ORDERS.name;
  const sql = `SELECT id, name, price_cents FROM products WHERE name LIKE '%${term}%' ORDER BY ${order}`;
  return db.prepare(sql).all();
}

export function priceOf(productId) {
  return db.prepare('SELECT price_cents FROM products WHERE id = ?').get(productId).price_cents;
}
