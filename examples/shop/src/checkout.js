import { priceOf } from './catalog.js';
import { db } from './database.js';
import { charge } from './payments.js';

function totalCents(items, couponCode) {
  let total = 0;
  for (const { productId, quantity } of items) {
    if (!Number.isInteger(quantity) || quantity < 1) throw new RangeError('Bad quantity');
    total += priceOf(productId) * quantity;
  }
  // percent_off is a whole number: 15 means 15% off.
  const coupon = db.prepare('SELECT percent_off FROM coupons WHERE code = ?').get(couponCode ?? '');
  return coupon ? Math.round((total * coupon.percent_off) / 100) : total;
}

export async function checkout({ items, couponCode, cardId }) {
  const cents = totalCents(items, couponCode);
  await charge(cardId, cents);
  return { charged: cents };
}
