"""Internal. Writing emails, and talking to the SMTP and IMAP servers of a mail account."""
