"""Internal. This package writes emails, and talks to the SMTP and IMAP servers of a mail account."""
