/// A small example shop. It reads the fields of this project's sample events, because Cauril does not document its own.
@NullMarked
package cauril.webhooks.demo.shop;

import org.jspecify.annotations.NullMarked;
