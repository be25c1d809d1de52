"""A store for third-party text, which an agent learns of only through a fixed-shape envelope."""
